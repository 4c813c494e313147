// Writes a group around its sinks, with a random name, lifecycle, address and override file.
import type { Dice } from '../differential/dice';
import { block, namedGroup, resource } from '../support/hcl';
import { added, deleted } from './edited';
import type { Module } from './module';
import { place, RESIZING_MOVES, SINGLE_MOVES } from './moves';
import type { Sink } from './sinks';

const TYPE = 'aws_eks_node_group';

export function addGroup(dice: Dice, module: Module, { lines, ignorable = [], trigger }: Sink): void {
  const name = module.newName('group');
  const isNamed = lines.some((line) => line && line.startsWith('node_group_name'));
  const moves = isNamed ? SINGLE_MOVES : { ...SINGLE_MOVES, ...RESIZING_MOVES };
  const { label, repetition, movedBlocks } = place(dice, moves, TYPE, name);
  // A 409 stops whatever waits for the group, and only the root is never waited for.
  const fixedName = !repetition && !module.parent && `node_group_name = "${name}"`;
  const naming = !isNamed && dice.pick([fixedName, `node_group_name_prefix = "${name}-"`, undefined]);

  const inAnyRevision = (line: string) => dice.pick([line, line, line, added(line), deleted(line)]);
  const ignore = ignorable.length > 0 && dice.oneIn(4) && inAnyRevision(`ignore_changes = [${dice.pick(ignorable)}]`);
  const order = dice.oneIn(3) && inAnyRevision('create_before_destroy = true');
  const triggers = trigger && `replace_triggered_by = [${trigger}]`;
  const lifecycle = (ignore || order || triggers) && block('lifecycle', ignore, order, triggers);

  const overridden = dice.oneIn(8) && dice.pick(overridesOf(ignorable));
  const isDropped = !movedBlocks && label === name && dice.oneIn(30);
  const write = isDropped ? deleted : (text: string) => text;
  module.add(write(namedGroup(label, repetition, naming, ...lines, lifecycle)), movedBlocks);
  if (overridden) module.overrides.push(write(resource(TYPE, label, inAnyRevision(overridden))));
  if (isDropped && dice.flip()) {
    module.add(added(block('removed', `from = ${TYPE}.${name}`, block('lifecycle', `destroy = ${dice.flip()}`))));
  }
}

function overridesOf(ignorable: readonly string[]): string[] {
  const lifecycles = [
    ...['', ...ignorable].map((path) => `ignore_changes = [${path}]`),
    ...['true', 'false'].map((flag) => `create_before_destroy = ${flag}`),
  ];
  return [
    ...lifecycles.map((line) => block('lifecycle', line)),
    'subnet_ids = ["subnet-c"]',
    'labels = { fixed = "other" }',
  ];
}

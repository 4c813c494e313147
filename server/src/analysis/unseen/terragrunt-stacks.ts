// A unit of a Terragrunt stack whose source is not at hand cannot be evaluated. Its `unit` block shows what is edited.
import { child } from '../../files/paths';
import { soundsLikeGroups } from '../../pools/opaque-modules';
import { stringsIn } from '../../syntax/walk';
import { TERRAGRUNT_STACK } from '../../terraform/file-kinds';
import { wholeFile } from '../../terraform/problem';
import type { Written } from '../../terragrunt/config';
import { layersIn } from '../../terragrunt/merging';
import { Reading } from '../../terragrunt/reading';
import { stackOf } from '../../terragrunt/stacks';
import { termOf } from '../../values/term';
import { isMapping, knownText, object } from '../../values/value';
import { locate } from '../locations';
import type { Unseen } from '../results';
import { changedEntries, mapSides, type FlatEntry } from './entries';
import { hclEntries, type Resolve } from './hcl-entries';
import { locateEntry, type Scene } from './scene';

export function unfollowedUnitEditsIn(folder: string, readable: readonly string[], scene: Scene): Unseen[] {
  const { before, after } = mapSides(scene.loaders, (loader) => {
    const units = stackOf(new Reading(loader, folder, readable)).unfollowed.filter(unitMayHoldGroups);
    return new Map(units.map((unit) => [`${unit.config.folder} ${labelOf(unit)}`, unit]));
  });
  // A unit that is new makes its groups, which harms none.
  return [...before].flatMap(([key, earlier]): Unseen | [] => {
    const present = after.get(key);
    if (present && termOfUnit(present) === termOfUnit(earlier)) return [];
    const [edit] = present ? changedEntries(mapSides({ before: earlier, after: present }, entriesOfUnit)) : [];
    const place = present
      ? { file: present.config.file, span: present.node.type }
      : wholeFile(child(folder, TERRAGRUNT_STACK));
    return {
      ...(edit ? locateEntry(edit) : locate(place)),
      reason: 'file-not-read',
      message: `This edit may reach the node groups of unit ${JSON.stringify(labelOf(earlier))}, whose source is not on disk or not known. Read that unit's plan.`,
    };
  });
}

function labelOf({ node }: Written): string {
  return node.labels[0]?.text ?? '';
}

function termOfUnit({ config, node }: Written): string {
  return termOf(object(new Map(node.body.attributes.map((each) => [each.name.text, config.valueOf(each)]))));
}

function unitMayHoldGroups(unit: Written): boolean {
  const { config, node } = unit;
  const written = node.body.attributes.filter(({ name }) => name.text === 'source').flatMap(stringsIn);
  const source = knownText(config.argument(node, 'source'));
  // Where it is computed, its pieces are the names to go by.
  const sources = [...(source === undefined ? written : [source]), labelOf(unit)];
  const given = layersIn(config.argument(node, 'values')).filter(isMapping);
  const keys = [
    ...given.flatMap(({ entries }) => [...entries.keys()]),
    ...entriesOfUnit(unit).flatMap((each) => each.keys),
  ];
  return sources.some((each) => soundsLikeGroups(each, labelOf(unit), keys));
}

function entriesOfUnit({ config: { file, locals }, node }: Written): FlatEntry[] {
  const resolve: Resolve = ([kind, name = '']) => {
    const local = kind === 'local' ? locals.get(name) : undefined;
    return local ? [{ file, node: local }] : [];
  };
  return hclEntries([{ file, node }], resolve);
}

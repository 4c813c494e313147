// What a piece of text sets, or inherits and could set.
import type { BodyInstance } from '../../../instances/body-instance';
import { CallInstance } from '../../../instances/call-instance';
import { usersPath } from '../../../instances/places';
import { keyText } from '../../../rewrite/hcl-text';
import type { Rewrite } from '../../../rewrite/rewrite';
import { entryNamed, type Entry } from '../../../syntax/key-paths';
import { iteratorOf } from '../../../syntax/references';
import type { Block, Expression, ObjectConstructor } from '../../../syntax/tree';
import { attributeNamed, unwrap } from '../../../syntax/walk';
import { isWithin, META_ARGUMENTS } from '../../../terraform/declarations';
import { entriesOf } from '../../../values/parts';
import { isMapping, type Value } from '../../../values/value';
import { mentions } from '../../common/expression-text';
import { calleeOf, defaultsOf, objectIn } from '../../common/known-modules/group-text';
import type { Side } from './pieces';

export interface SideSetting {
  /** Undefined for one that is inherited. */
  readonly entry: Entry | undefined;
  readonly value: Value | undefined;
}

/** The EKS module's inputs that every group takes, unless its entry has a key of the same name. */
const HANDED_DOWN = ['subnets', 'subnet_ids', 'cluster_version', 'kubernetes_version'];

/** By name. Those of a nested block have its type and position before that. */
export function settingsOfSide(side: Side): Map<string, SideSetting> {
  const { node, instance } = side;
  if (node.kind !== 'block') return settingsOfEntry(side);
  if (!(instance instanceof CallInstance)) return new Map(settingsOfBody(instance.body, ''));
  const setting = (name: string): SideSetting => ({ entry: entryNamed(node, name), value: instance.input(name) });
  return new Map(instance.inputNames().map((name) => [name, setting(name)]));
}

/** Gives some settings other values, in a rewrite of the side's own file. */
export function setAll(rewrite: Rewrite, side: Side, texts: ReadonlyMap<string, string>): void {
  const [settings, container] = [settingsOfSide(side), containerOf(side)];
  for (const [name, text] of texts) {
    const written = settings.get(name)?.entry;
    if (written) rewrite.replaceExpression(side.file, written.value, text);
    else if (container && !name.includes(' ')) rewrite.add(side.file, container, name, text);
  }
  if (container || texts.size === 0) return;
  const items = [...texts].map(([name, text]) => `${keyText(name)} = ${text}`);
  rewrite.surround(side.file, valueOf(side), 'merge(', `, { ${items.join(', ')} })`);
}

/** The expression of an entry. */
export function valueOf({ node }: Side): Expression {
  return node.kind === 'object-item' ? node.value : (node as Expression);
}

function containerOf(side: Side): Block | ObjectConstructor | undefined {
  return side.node.kind === 'block' ? side.node : objectIn(unwrap(valueOf(side)));
}

function* settingsOfBody(body: BodyInstance, around: string, iterator?: string): Generator<[string, SideSetting]> {
  for (const name of body.names().filter((each) => around !== '' || !META_ARGUMENTS.has(each))) {
    const entry = body.contents.attributes.get(name)?.node;
    if (entry && !(iterator && mentions(entry, iterator))) yield [around + name, { entry, value: body.argument(name) }];
    const dynamics = body.contents.blocks.filter(({ node }) => node.labels[0]?.text === name);
    for (const [at, value] of body.forEachsOf(name).entries()) {
      const forEach = dynamics[at] && attributeNamed(dynamics[at].node.body, 'for_each');
      yield [`${around}${name} ${at} for_each`, { entry: forEach, value }];
    }
    for (const [at, { body: inner, declared, forEach }] of body.blocks(name).entries())
      yield* settingsOfBody(inner, `${around}${name} ${at} `, forEach ? iteratorOf(declared.node) : iterator);
  }
}

function settingsOfEntry(side: Side): Map<string, SideSetting> {
  const { value, group } = side;
  const container = containerOf(side);
  const settings = new Map<string, SideSetting>();
  const own = value && isMapping(value) ? value.entries : undefined;
  for (const item of container?.kind === 'object' ? container.items : []) {
    const name = item.key.kind === 'literal' ? String(item.key.value) : undefined;
    if (name !== undefined) settings.set(name, { entry: item, value: own?.get(name) });
  }
  if (!own) return settings;
  for (const [name, inherited] of [...own, ...(group.entry?.input ? fromModule(side) : fromElsewhere(side))])
    if (name !== undefined && inherited && inherited.kind !== 'null' && !settings.has(name))
      settings.set(name, { entry: undefined, value: inherited });
  return settings;
}

type Inherited = readonly [name: string | undefined, value: Value | undefined];

function fromModule({ group }: Side): Inherited[] {
  const [defaults, callee] = [defaultsOf(group), calleeOf(group)];
  return [
    ...(defaults ? entriesOf(defaults) : []),
    ...HANDED_DOWN.map((name) => [name, callee.variable(name)] as const),
  ];
}

/** An argument that falls back on a shared value is likely to take an entry's key of its own name. Trials tell. */
function fromElsewhere(side: Side): Inherited[] {
  const { body } = side.group.resource;
  return body.names().flatMap((name): Inherited[] => {
    const value = META_ARGUMENTS.has(name) ? undefined : body.argument(name);
    const path = value ? usersPath(value) : [];
    const isShared = path.some(({ step }) => step === 'local' || step === 'variable');
    return isShared && !path.some(({ site }) => isWithin(site, side)) ? [[name, value]] : [];
  });
}

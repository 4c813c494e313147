// Follows values that differ on each plan to a group: directly, through its template, or through a random name.
import {
  isMapping,
  isPrimitive,
  isWhollyKnown,
  membersOf,
  type Settled,
  type Unknown,
  type Value,
} from '../../values/value';
import { NODE_GROUP_ARGUMENTS } from '../../providers/eks-node-group';
import { evidenceFor, isTrue } from '../../pools/evidence';
import type { NodeGroup } from '../../pools/node-group';
import type { BlockInstance } from '../../instances/body-instance';
import type { ResourceInstance } from '../../instances/resource-instance';
import { argumentsOf, type WrittenArgument } from '../common/arguments';
import { templatesOf, templateWithAttribute } from '../common/templates';
import { branchesOf, resourcesBehind } from '../common/values';

/** Gravest first. With `template` the group stays as it is, and its template alone changes. */
export const CONSEQUENCES = ['replace', 'roll', 'update', 'template'] as const;
export type Consequence = (typeof CONSEQUENCES)[number];

export interface Reach {
  readonly group: NodeGroup;
  /** The group, its template or a random resource: whichever has the unstable argument. */
  readonly resource: ResourceInstance;
  readonly argument: WrittenArgument;
  /** The one entry of a map that is unstable. */
  readonly key: string | undefined;
  /** The argument's value, or that entry's. */
  readonly value: Value;
  /** The result of `timestamp()` or its like. */
  readonly call: Unknown;
  readonly consequence: Consequence;
  readonly certain: boolean;
}

/** These may leave the unstable operand out of their result. */
const SELECTING = new Set([
  'index',
  'lookup',
  'element',
  'if',
  'keys',
  'length',
  'contains',
  'has',
  'coalesce',
  'instances',
]);

export function reachesOf(group: NodeGroup): Reach[] {
  const own = argumentsOf(group.resource.body).filter(({ path }) => !group.lifecycle.ignores(path));
  const effectOf = (path: string): Consequence => {
    const effect = NODE_GROUP_ARGUMENTS.get(path)?.effect;
    return effect === 'replace' || effect === 'roll' ? effect : 'update';
  };
  const randoms = own
    .filter(({ path }) => effectOf(path) === 'replace')
    .flatMap(({ value }) => resourcesBehind(group.evaluation, value))
    .filter(({ declaration }) => declaration.type.startsWith('random_'));
  return [
    ...reachesIn(group, group.resource, effectOf),
    ...[...new Set(randoms)].flatMap((random) => reachesIn(group, random, () => 'replace')),
    ...group.blocks('launch_template').flatMap((block) => throughTemplates(group, block)),
  ];
}

function throughTemplates(group: NodeGroup, block: BlockInstance): Reach[] {
  const { evaluation, lifecycle } = group;
  const follows = (attribute: string): boolean =>
    !lifecycle.ignores('launch_template.version') &&
    branchesOf(block.body.argument('version')).some(
      (version) =>
        templateWithAttribute(evaluation, version, attribute) ??
        (version.kind === 'string' &&
          attribute.startsWith(version.value.slice(1).toLowerCase()) &&
          version.value.startsWith('$')),
    );
  const templates = templatesOf(evaluation, block).filter(({ declaration }) => declaration.mode === 'managed');
  return templates.flatMap((template) => {
    const movesDefault = branchesOf(template.body.argument('update_default_version')).some(isTrue);
    const isFollowed = follows('latest_version') || (movesDefault && follows('default_version'));
    const effectOf = (path: string): Consequence => {
      if (path === 'name' || path === 'name_prefix')
        return lifecycle.ignores('launch_template') ? 'template' : 'replace';
      // The template's own tags make no new version, though the plan expects one.
      return !isFollowed ? 'template' : path === 'tags' ? 'update' : 'roll';
    };
    const reaches = reachesIn(group, template, effectOf, block.presence);
    return templates.length > 1 ? reaches.map((reach) => ({ ...reach, certain: false })) : reaches;
  });
}

function reachesIn(
  group: NodeGroup,
  resource: ResourceInstance,
  effectOf: (path: string) => Consequence,
  presence?: Value,
): Reach[] {
  if (resource.lifecycle.damaged) return [];
  return argumentsOf(resource.body).flatMap((argument) => {
    const { path } = argument;
    if (resource.lifecycle.ignores(path)) return [];
    const partsOf = (value: Settled | undefined): Pick<Reach, 'key' | 'value' | 'call'>[] =>
      (value ? entriesOf(value) : []).flatMap(([key, part]) => {
        const call =
          key !== undefined && resource.lifecycle.ignores(`${path}.${key}`) ? undefined : unstableCallIn(part);
        return call ? [{ key, value: part, call }] : [];
      });
    if (!branchesOf(argument.value).some((value) => partsOf(value).length > 0)) return [];
    const values = [argument.value, ...argument.presences, ...(presence ? [presence] : [])];
    const evidence = evidenceFor(
      group,
      values,
      ([value, ...present]) => present.every(isTrue) && partsOf(value).length > 0,
    );
    return partsOf(evidence?.values[0]).map((part) => {
      const certain =
        evidence?.certain === true && part.value.kind !== 'choice' && differsEveryTime(part.value, part.call);
      return { ...part, group, resource, argument, consequence: effectOf(path), certain };
    });
  });
}

/** A map's entries, also where it is merged with one that cannot be known; anything else as one entry with no key. */
function entriesOf(value: Settled): (readonly [string | undefined, Value])[] {
  if (isMapping(value)) return [...value.entries];
  if (value.kind !== 'unknown' || value.operation !== 'merge') return [[undefined, value]];
  const entries = value.operands.flatMap(branchesOf).flatMap(entriesOf);
  return entries.filter(([key], at) => key === undefined || entries.findLastIndex(([later]) => later === key) === at);
}

function partsWithin(value: Value): Set<Value> {
  const parts = new Set([value]);
  for (const part of parts) {
    if (isPrimitive(part) || part.kind === 'failure' || isWhollyKnown(part)) continue;
    if (part.kind === 'choice') parts.add(part.whenTrue).add(part.whenFalse);
    else if (part.kind !== 'unknown') for (const member of membersOf(part)) parts.add(member);
    else if (!SELECTING.has(part.operation ?? '') || isPartOfResult(part))
      for (const operand of part.operands) parts.add(operand);
  }
  return parts;
}

/** As in `split("T", timestamp())[0]`, where there is nothing else to select. */
function isPartOfResult({ operation, operands: [whole] }: Unknown): boolean {
  return (
    (operation === 'index' || operation === 'element') &&
    whole?.kind === 'unknown' &&
    ['split', 'regex'].includes(whole.operation ?? '')
  );
}

function unstableCallIn(value: Value): Unknown | undefined {
  return [...partsWithin(value)].find(
    (part): part is Unknown => part.kind === 'unknown' && part.cause?.kind === 'impure',
  );
}

/** `plantimestamp()` is known at plan time, so cut down to a date it differs only from day to day. */
function differsEveryTime(value: Value, call: Unknown): boolean {
  if (call.cause?.kind !== 'impure' || call.cause.name !== 'plantimestamp') return true;
  return [...partsWithin(value)].every((part) => {
    if (part.kind !== 'unknown') return true;
    const [format] = part.operands;
    if (part.operation === 'formatdate') return format?.kind === 'string' && format.value.includes('s');
    return !['substr', 'split', 'regex'].includes(part.operation ?? '');
  });
}

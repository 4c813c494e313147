// Holds a random resource's keepers against what really replaces its group.
import { deepTrace } from '../../../values/provenance';
import { termOf } from '../../../values/term';
import { ancestryOf } from '../../../values/trace';
import { sourcesOf } from '../../../values/unknown';
import type { Value } from '../../../values/value';
import { unwrap } from '../../../rewrite/hcl-text';
import { NODE_GROUP_ARGUMENTS } from '../../../providers/eks-node-group';
import { deferralsOf } from '../../../plan/deferral';
import type { NodeGroup } from '../../../pools/node-group';
import { usersPath } from '../../../instances/places';
import type { Expression } from '../../../syntax/tree';
import type { ResourceInstance } from '../../../instances/resource-instance';
import { argumentsOf } from '../arguments';
import { templatesOf } from '../templates';
import { isBlank, leavesOf, originOf } from '../values';
import { covers, inputsOf, overlap, type InputPath } from './inputs';
import { NAME, PREFIX } from './naming';

export interface KeeperReview {
  /** Replacing arguments that can change while the name stays. */
  readonly missing: readonly string[];
  /** Arguments that would update in place, but for a keeper. */
  readonly harmless: readonly string[];
  /** Data sources in the keepers whose read an unrelated change puts off. */
  readonly deferred: readonly string[];
  /** Keepers that force a replacement which nothing else would. */
  readonly deliberate: readonly string[];
}

interface Argument {
  readonly path: string;
  readonly value: Value;
  readonly effect: string | undefined;
  readonly inputs: readonly InputPath[];
}

interface Keeper {
  readonly name: string;
  readonly node: Expression;
  readonly inputs: readonly InputPath[];
}

/** Names are unique within a cluster and region, so a change of either cannot collide. */
const NAMING = [NAME, PREFIX, 'cluster_name', 'region'];

export function reviewKeepers(group: NodeGroup, randoms: readonly ResourceInstance[]): KeeperReview {
  const keepers = randoms.flatMap(keepersOf);
  const kept = keepers.flatMap(({ inputs }) => inputs);
  const values = randoms.flatMap((random) => random.body.argument('keepers') ?? []);
  const all = argumentsOf(group.resource.body).map(({ path, value, written }): Argument => {
    const inputs = inputsOf(group.resource, written.node)
      .flatMap((input) => throughRelay(group.resource, input))
      .flatMap((input) => throughKeepers(input, keepers));
    return { path, value, inputs, effect: NODE_GROUP_ARGUMENTS.get(path)?.effect };
  });
  const replacing = all.filter(({ effect }) => effect === 'replace');
  const needed = replacing.flatMap(({ inputs }) => inputs);
  const names = all.filter(({ path }) => path === NAME || path === PREFIX);

  const held = [
    ...kept,
    ...names.flatMap(({ inputs }) => inputs),
    ...randoms.map(({ declaration }) => declaration.key),
  ];
  const isHeld = (input: InputPath): boolean => held.some((each) => covers(each, input));
  const isHeldByValue = heldByValue([...values, ...names.map(({ value }) => value)]);
  const isMissed = ({ path, value, inputs }: Argument): boolean => {
    if (NAMING.includes(path) || group.lifecycle.ignores(path) || isHeldByValue(value)) return false;
    if (group.entry)
      return leavesOf(value).some((leaf) => !isBlank(leaf) && usersPath(leaf).length > 0 && !isHeldByValue(leaf));
    return !inputs.every(isHeld);
  };
  // An argument that is in the keepers, but for one thing that it reads, would look covered to its author.
  const nameOfMissed = ({ path, inputs }: Argument): string => {
    const lacking = group.entry ? undefined : inputs.find((input) => !isHeld(input));
    const isPartlyKept = inputs.some((input) => kept.some((each) => covers(each, input)));
    return lacking && isPartlyKept ? `${blockOf(path)} (through ${lacking.replace(/\.\*.*/, '')})` : blockOf(path);
  };

  const rolling = [
    ...all.filter(({ effect }) => effect === 'roll').flatMap(({ inputs }) => inputs),
    ...templateInputsOf(group),
  ];
  const isIdle = (input: InputPath): boolean => ![...needed, ...rolling].some((each) => overlap(each, input));
  const harmless = all.filter(
    ({ effect, inputs }) =>
      effect === 'update' && inputs.some((input) => isIdle(input) && kept.some((each) => covers(each, input))),
  );

  const accounted = [...needed, ...harmless.flatMap(({ inputs }) => inputs)];
  const copied = new Set(
    replacing.flatMap(({ value }) => leavesOf(value)).map((leaf) => termOf(leaf).replaceAll('"', '')),
  );
  const isDeliberate = ({ node, inputs }: Keeper): boolean =>
    node.kind === 'literal'
      ? node.value !== null && !copied.has(String(node.value))
      : inputs.some((input) => !accounted.some((each) => overlap(each, input)));

  return {
    missing: [...new Set(replacing.filter(isMissed).map(nameOfMissed))],
    harmless: group.entry ? [] : [...new Set(harmless.map(({ path }) => blockOf(path)))],
    deferred: values
      .flatMap((value) => deferralsOf(group.evaluation, value))
      .map(({ reads }) => reads[0].declaration.key),
    deliberate: keepers.filter(isDeliberate).map(({ name }) => name),
  };
}

function blockOf(path: string): string {
  return path.split('.')[0] ?? path;
}

function keepersOf(random: ResourceInstance): Keeper[] {
  const followed = new Set<Expression>();
  const keepersIn = (written: Expression | undefined): Keeper[] => {
    if (!written || followed.has(written)) return [];
    followed.add(written);
    const node = unwrap(written);
    if (node.kind === 'object')
      return node.items.map(({ key, value }) => keeper(key.kind === 'literal' ? String(key.value) : undefined, value));
    if (node.kind === 'call' && node.name.text === 'merge') return node.args.flatMap(keepersIn);
    if (node.kind === 'conditional') return [node.whenTrue, node.whenFalse].flatMap(keepersIn);
    const isLocal = node.kind === 'member' && node.object.kind === 'identifier' && node.object.name === 'local';
    return isLocal
      ? keepersIn(random.module.definition.locals.get(node.name.text)?.node.value)
      : [keeper(undefined, node)];
  };
  const keeper = (name: string | undefined, value: Expression): Keeper => {
    const inputs = inputsOf(random, value).flatMap((input) => throughRelay(random, input));
    return { name: name ?? `from ${inputs[0] ?? 'a literal'}`, node: unwrap(value), inputs };
  };
  return keepersIn(random.declaration.contents.attributes.get('keepers')?.node.value);
}

/** A null_data_source only hands on its inputs. */
function throughRelay({ module }: ResourceInstance, input: InputPath): readonly InputPath[] {
  const [relay] = module.instancesOf(/^data\.null_data_source\.[\w-]+/.exec(input)?.[0] ?? '')?.instances ?? [];
  return relay ? inputsOf(relay, relay.declaration.node) : [input];
}

/** The provider's documentation has arguments read their values back from the keepers. */
function throughKeepers(input: InputPath, keepers: readonly Keeper[]): readonly InputPath[] {
  const name = /^random_.*\.keepers\.([\w-]+)/.exec(input)?.[1];
  return keepers.find((keeper) => keeper.name === name)?.inputs ?? [input];
}

/** Two expressions may reach one value by different routes. It is the same if it was written at the same place. */
function heldByValue(holders: readonly Value[]): (value: Value) => boolean {
  const nodes = new Set(holders.flatMap((holder) => [...ancestryOf(deepTrace(holder))].map(({ site }) => site?.node)));
  const terms = holders.flatMap(sourcesOf).map(({ term }) => term);
  return (value) => {
    const leaves = leavesOf(value).filter((leaf) => leaf.kind !== 'null');
    return (
      leaves.length > 0 &&
      leaves.every((leaf) =>
        leaf.kind === 'unknown'
          ? sourcesOf(leaf).every(({ term }) => terms.some((held) => covers(held, term)))
          : originOf(leaf) !== undefined && nodes.has(originOf(leaf)?.node),
      )
    );
  };
}

function templateInputsOf(group: NodeGroup): InputPath[] {
  const templates = group.blocks('launch_template').flatMap((block) => templatesOf(group.evaluation, block));
  return templates.flatMap((template) =>
    argumentsOf(template.body).flatMap(({ path, written }) =>
      path === 'tags' ? [] : inputsOf(template, written.node),
    ),
  );
}

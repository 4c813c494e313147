// Holds a random resource's keepers against what really replaces its group.
import { deepTrace } from '../../evaluation/provenance';
import { termOf } from '../../evaluation/term';
import { ancestryOf } from '../../evaluation/trace';
import { sourcesOf } from '../../evaluation/unknown';
import type { Value } from '../../evaluation/value';
import { unwrap } from '../../fixes/hcl-text';
import { NODE_GROUP_ARGUMENTS } from '../../knowledge/node-group';
import type { NodeGroup } from '../../model/node-group';
import { usersPath } from '../../model/places';
import { referencesIn } from '../../syntax/references';
import type { Attribute, Node } from '../../syntax/tree';
import type { ResourceInstance } from '../../workspace/resource-instance';
import { argumentsOf } from '../shared/arguments';
import { templatesOf } from '../shared/templates';
import { isBlank, leavesOf, originOf, resourcesBehind } from '../shared/values';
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
  readonly node: Node;
  readonly inputs: readonly InputPath[];
}

/** Names are unique within a cluster and region, so a change of either cannot collide. */
const NAMING = [NAME, PREFIX, 'cluster_name', 'region'];

export function reviewKeepers(group: NodeGroup, randoms: readonly ResourceInstance[]): KeeperReview {
  const keepers = randoms.flatMap(keepersOf);
  const kept = keepers.flatMap(({ inputs }) => inputs);
  const values = randoms.flatMap((random) => random.body.argument('keepers') ?? []);
  const all = argumentsOf(group.resource.body).map(({ path, value, written }): Argument => {
    const inputs = inputsOf(group.resource, written.node).flatMap((input) => throughKeepers(input, keepers));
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
  const isHeldByValue = heldByValue([...values, ...names.map(({ value }) => value)]);
  const isMissed = ({ path, value, inputs }: Argument): boolean => {
    if (NAMING.includes(path) || group.lifecycle.ignores(path) || isHeldByValue(value)) return false;
    if (group.entry)
      return leavesOf(value).some((leaf) => !isBlank(leaf) && usersPath(leaf).length > 0 && !isHeldByValue(leaf));
    return inputs.some((input) => !held.some((each) => covers(each, input)));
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

  const blocksOf = (list: readonly Argument[]): string[] => [
    ...new Set(list.map(({ path }) => path.split('.')[0] ?? path)),
  ];
  return {
    missing: blocksOf(replacing.filter(isMissed)),
    harmless: group.entry ? [] : blocksOf(harmless),
    deferred: values.flatMap((value) => deferredIn(group, value)),
    deliberate: keepers.filter(isDeliberate).map(({ name }) => name),
  };
}

function keepersOf(random: ResourceInstance): Keeper[] {
  const written: Attribute | undefined = random.declaration.contents.attributes.get('keepers')?.node;
  if (!written) return [];
  const [reference] = referencesIn(written.value);
  const local =
    reference?.node === unwrap(written.value) && reference.names.length === 2 && reference.names[0] === 'local';
  const whole = unwrap(
    (local && random.module.definition.locals.get(reference.names[1] ?? '')?.node.value) || written.value,
  );
  const entries = whole.kind === 'object' ? whole.items : [{ key: undefined, value: whole }];
  return entries.map(({ key, value }) => ({
    name: key?.kind === 'literal' ? String(key.value) : 'keepers',
    node: unwrap(value),
    inputs: inputsOf(random, value),
  }));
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
      path.endsWith('tags') ? [] : inputsOf(template, written.node),
    ),
  );
}

function deferredIn({ evaluation }: NodeGroup, keepers: Value): string[] {
  return resourcesBehind(evaluation, keepers)
    .filter(
      ({ module, declaration }) =>
        declaration.mode === 'data' && evaluation.dependencies.awaitedBy(module.node, declaration).length > 0,
    )
    .map(({ declaration }) => declaration.key);
}

// Terraform puts off reading a data source until apply while something that it waits for has a change pending.
import { sourcesOf } from '../values/unknown';
import type { Unknown, Value } from '../values/value';
import type { BodyInstance } from '../instances/body-instance';
import type { Awaited, GraphResource } from '../project/dependencies';
import type { Evaluation } from '../instances/evaluation';
import type { ResourceInstance } from '../instances/resource-instance';

/** A computed attribute of a data source that a change elsewhere turns into "known after apply". */
export interface Deferral {
  /** The attribute, as the value reads it. */
  readonly source: Unknown;
  readonly attribute: string;
  /** The data source that is read, then any deferred ones that its own arguments read. The last one does the waiting. */
  readonly reads: readonly [ResourceInstance, ...ResourceInstance[]];
  readonly awaited: Awaited;
}

type Wait = Pick<Deferral, 'reads' | 'awaited'>;

const waits = new WeakMap<ResourceInstance, Wait | undefined>();

/** Most configurations have none, which references alone show. Nothing then needs evaluating. */
export function hasWaitingDataSource({ tree, dependencies }: Evaluation): boolean {
  return tree.nodes.some((node) =>
    [...node.definition.resources.values()].some(
      (each) => each.mode === 'data' && dependencies.awaitedBy(node, each).length > 0,
    ),
  );
}

export function deferralsOf(evaluation: Evaluation, value: Value): Deferral[] {
  return sourcesOf(value).flatMap((source) => {
    const { cause } = source;
    if (cause.kind !== 'resource' || cause.attribute === undefined) return [];
    const instance = evaluation.instances.get(cause.address);
    const wait = instance?.declaration.mode === 'data' ? waitOf(instance) : undefined;
    return wait ? { source, attribute: cause.attribute, ...wait } : [];
  });
}

function waitOf(data: ResourceInstance): Wait | undefined {
  if (waits.has(data)) return waits.get(data);
  waits.set(data, undefined);
  const { evaluation, node } = data.module;
  const awaited = evaluation.dependencies
    .awaitedBy(node, data.declaration)
    .find(({ target }) => typeof target === 'string' || canChange(evaluation, target));
  const chained = awaited ? undefined : valuesIn(data.body).flatMap((value) => deferralsOf(evaluation, value))[0];
  const wait: Wait | undefined = awaited
    ? { reads: [data], awaited }
    : chained && { reads: [data, ...chained.reads], awaited: chained.awaited };
  waits.set(data, wait);
  return wait;
}

function valuesIn(body: BodyInstance): Value[] {
  const names = [...body.contents.attributes.keys()].filter((name) => name !== 'depends_on' && name !== 'provider');
  const nested = body.blockTypes().flatMap((type) => body.blocks(type).flatMap((block) => valuesIn(block.body)));
  return [...names.flatMap((name) => body.argument(name) ?? []), ...nested];
}

/** Resources that only hold a value or pass time change when their triggers do, so without any they never do. */
function canChange(evaluation: Evaluation, { module, declaration }: GraphResource): boolean {
  const isInert = /^(?:random_|time_|null_resource$|terraform_data$)/.test(declaration.type);
  if (
    isInert &&
    !['keepers', 'triggers', 'triggers_replace', 'input'].some((name) => declaration.contents.attributes.has(name))
  )
    return false;
  const isOnTheWay = ({ route }: typeof module): boolean => route.every((name, at) => module.route[at] === name);
  return [...evaluation.root.descendants(isOnTheWay)].some(
    (each) => each.node === module && (each.instancesOf(declaration.key)?.instances.length ?? 0) > 0,
  );
}

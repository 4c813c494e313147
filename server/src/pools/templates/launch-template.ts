import { argumentOrNull, blocksAt, type BlockInstance, type BodyInstance } from '../../instances/body-instance';
import type { Evaluation } from '../../instances/evaluation';
import { onlyInReachOf } from '../../instances/provider-place';
import { attributeBehind, type ResourceInstance } from '../../instances/resource-instance';
import type { Ask } from '../../memo/footprint';
import type { StoredBody } from '../../plan/prior-state';
import { AttributePath } from '../../terraform/attribute-path';
import { cached } from '../../text/caching';
import { indexBy } from '../../text/grouping';
import { isBlank } from '../../values/blanks';
import { assumeAll, branchesOf, type Guard } from '../../values/choice';
import { termOf } from '../../values/term';
import { pathOf } from '../../values/trace';
import { UNSET, type Settled, type Value } from '../../values/value';

export const LAUNCH_TEMPLATE_TYPE = 'aws_launch_template';

/** The template, managed or read by a data source, that the `id` or `name` of a launch_template block stands for. */
function templateBehind(user: ResourceInstance, argument: 'id' | 'name', value: Settled): ResourceInstance | undefined {
  const { evaluation } = user.module;
  const owner = ownerOfAttribute(evaluation, value, argument);
  if (owner) return owner;
  if (argument === 'id' || (value.kind !== 'string' && value.kind !== 'unknown')) return undefined;
  const term = termOf(value);
  evaluation.observer.note(templatesByName, term, () => askTemplatesNamed(term));
  const named = templatesByName(evaluation).get(term) ?? [];
  if (named.length === 0) return undefined;
  const found = onlyInReachOf(user, named);
  if (found) return found;
  // Among namesakes, or across providers, only a reference tells which is meant.
  evaluation.tracker.noteUnrepeatable();
  const way = pathOf(value.trace);
  return named.find(({ body }) => way.includes(argumentOrNull(body, 'name').trace));
}

/** A group rests on the templates that have its name, and not on the names of all the others. */
function askTemplatesNamed(term: string): Ask<Evaluation> {
  return (evaluation) => (templatesByName(evaluation).get(term) ?? []).map(({ address }) => address.text).join();
}

/** By the written name, even an ignored one: unlike `findByName`, this has to find every template that an edit may reach. */
const templatesByName = cached((evaluation: Evaluation) => {
  const nameOf = ({ body }: ResourceInstance): string => termOf(argumentOrNull(body, 'name'));
  return evaluation.tracker.unheard(() => indexBy(evaluation.instancesOfType(LAUNCH_TEMPLATE_TYPE), nameOf));
});

/** A launch template, managed or read by a data source. */
export interface NamedTemplate {
  /** Where its key cannot be known, any of the instances that it may be. */
  readonly instance: ResourceInstance;
  /** Equal for two references to one instance, even if its key cannot be known. */
  readonly identity: string;
}

export const TEMPLATE_VERSION = AttributePath.of('launch_template', 0, 'version');
const MIXED_TEMPLATE = AttributePath.of('mixed_instances_policy', 0, 'launch_template', 0);

/** The blocks that name a template. The second is for the mixed policy of an autoscaling group. */
export const TEMPLATE_BLOCKS: readonly string[] = ['launch_template', 'launch_template_specification'];

/** Those of a group of either kind, each with the path of its version. */
export function placedTemplateBlocksOf(body: BodyInstance): { block: BlockInstance; version: AttributePath }[] {
  const mixed = blocksAt(body, 'mixed_instances_policy', 'launch_template');
  const overrides = mixed.flatMap((each) => each.body.blocks('override'));
  const holders = [
    ...mixed.map((holder) => ({ holder, path: MIXED_TEMPLATE })),
    ...overrides.map((holder, at) => ({ holder, path: MIXED_TEMPLATE.child('override', at) })),
  ];
  const type = 'launch_template_specification';
  return [
    ...body.blocks('launch_template').map((block) => ({ block, version: TEMPLATE_VERSION })),
    ...holders.flatMap(({ holder, path }) =>
      holder.body.blocks(type).map((block) => ({ block, version: path.child(type, 0, 'version') })),
    ),
  ];
}

export function templateBlocksOf(body: BodyInstance): BlockInstance[] {
  return placedTemplateBlocksOf(body).map(({ block }) => block);
}

/** The `id` and the `name` in such a block, for `casesOf` or `evidenceFor`. */
export function templateReferenceOf({ body }: { body: StoredBody }): [id: Value, name: Value] {
  return [writtenReferenceIn(body, 'id') ?? UNSET, writtenReferenceIn(body, 'name') ?? UNSET];
}

export function writtenReferenceIn(body: StoredBody, by: 'id' | 'name'): Value | undefined {
  return body.argument(by) ?? body.argument(inSpecification(by));
}

/** What a launch_template_specification calls the argument. */
export function inSpecification(by: 'id' | 'name'): string {
  return `launch_template_${by}`;
}

/** The id counts, and the name only without one. */
export function referenceIn<T extends Value | undefined>(id: T, name: T): readonly [by: 'id' | 'name', value: T] {
  return isBlank(id) ? ['name', name] : ['id', id];
}

/** A block with neither is as good as none. */
export function namesTemplate(id: Value | undefined, name: Value | undefined): boolean {
  return !isBlank(referenceIn(id, name)[1]);
}

/** The one template that such a block names wherever a guard holds. */
export function templateUsedBy(
  user: ResourceInstance | undefined,
  body: StoredBody,
  guard: Guard,
): ResourceInstance | undefined {
  const [id, name] = templateReferenceOf({ body }).map((each) => assumeAll(each, guard)) as [Value, Value];
  const isSettled = user && id.kind !== 'choice' && name.kind !== 'choice';
  return isSettled ? templateNamedBy(user, id, name)?.instance : undefined;
}

/** `user` is the group, or the data source, that names it. */
export function templateNamedBy(
  user: ResourceInstance,
  id: Settled | undefined,
  name: Settled | undefined,
): NamedTemplate | undefined {
  const [argument, value] = referenceIn(id, name);
  if (!value) return undefined;
  const instance = templateBehind(user, argument, value);
  return instance
    ? { instance, identity: instance.address.text }
    : templateWithAttribute(user.module.evaluation, value, argument);
}

/** Every template that a launch_template block may name. */
export function templatesOf(user: ResourceInstance, block: BlockInstance): ResourceInstance[] {
  const [ids, names] = templateReferenceOf(block).map(branchesOf) as [Settled[], Settled[]];
  const templates = ids.flatMap((id) => names.flatMap((name) => templateNamedBy(user, id, name)?.instance ?? []));
  return [...new Set(templates)];
}

/** Every template that a group's launch_template blocks may name. */
export function templatesOfGroup({ resource }: { readonly resource: ResourceInstance }): ResourceInstance[] {
  return [...new Set(templateBlocksOf(resource.body).flatMap((block) => templatesOf(resource, block)))];
}

/** The template of which a value is the given computed attribute. */
export function templateWithAttribute(
  evaluation: Evaluation,
  value: Settled,
  attribute: string,
): NamedTemplate | undefined {
  if (value.kind !== 'unknown' || value.cause?.kind === 'resource') {
    const instance = ownerOfAttribute(evaluation, value, attribute);
    return instance && { instance, identity: instance.address.text };
  }
  const [ofAny, ...picking] = value.operands;
  const instance =
    value.operation === 'picked' && ofAny?.kind === 'unknown' && ownerOfAttribute(evaluation, ofAny, attribute);
  return instance ? { instance, identity: [instance.address.text, ...picking.map(termOf)].join() } : undefined;
}

function ownerOfAttribute(evaluation: Evaluation, value: Settled, attribute: string): ResourceInstance | undefined {
  const { instance, path } = attributeBehind(evaluation, value) ?? {};
  return String(path) === attribute && instance?.declaration.type === LAUNCH_TEMPLATE_TYPE ? instance : undefined;
}

/** Whether such a block names its template by id or by name, wherever a guard holds. */
export function namedBy(body: StoredBody, guard: Guard): 'id' | 'name' {
  const [id, name] = templateReferenceOf({ body });
  return referenceIn(assumeAll(id, guard), name)[0];
}

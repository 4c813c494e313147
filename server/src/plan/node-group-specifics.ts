// Where a node group's plan does not follow from its arguments one by one. docs/proofs.md names the proof of each.
import { assumeAll, eachBranch, type Guard } from '../values/choice';
import { passThrough, restsOnDefault } from '../values/provenance';
import { isSequence, type Value } from '../values/value';
import { ALIASES, LAUNCH_TEMPLATE_TYPE, templateBehind } from '../pools/managed/launch-template';
import type { BlockInstance, BodyInstance } from '../instances/body-instance';
import type { Evaluation } from '../instances/evaluation';
import type { ResourceInstance } from '../instances/resource-instance';
import { doubting, type Difference } from './change';
import type { Pairing } from './pairing';

const ATTRIBUTE_OF_ALIAS: ReadonlyMap<string, string> = new Map(Object.entries(ALIASES));

/** These make the plan show a template's versions as unknown, but make no new version. */
const NO_NEW_VERSION = new Set(['tags', 'tags_all']);

export function isBlankRemoteAccess({ body }: BlockInstance, guard: Guard): boolean {
  return ['ec2_ssh_key', 'source_security_group_ids'].every((name) => {
    const written = body.argument(name);
    const value = written && assumeAll(written, guard);
    if (!value || value.kind === 'null') return true;
    return isSequence(value) ? value.items.length === 0 : value.kind === 'string' && value.value === '';
  });
}

export function isAlias(value: Value | undefined): boolean {
  return value?.kind === 'string' && ATTRIBUTE_OF_ALIAS.has(value.value);
}

interface Attachment {
  readonly by: 'id' | 'name';
  readonly value: Value | undefined;
  readonly template: ResourceInstance | undefined;
  readonly version: Value | undefined;
}

export function attachment(evaluation: Evaluation | undefined, body: BodyInstance, guard: Guard): Attachment {
  const id = body.argument('id');
  const by = id && assumeAll(id, guard).kind !== 'null' ? 'id' : 'name';
  const value = body.argument(by);
  const narrowed = value && assumeAll(value, guard);
  const template =
    evaluation && narrowed && narrowed.kind !== 'choice' ? templateBehind(evaluation, by, narrowed) : undefined;
  const written = body.argument('version');
  // An alias moves with the template just as the attribute does.
  const version =
    written &&
    eachBranch(written, (each) => {
      const attribute = each.kind === 'string' ? ATTRIBUTE_OF_ALIAS.get(each.value) : undefined;
      const resolved = attribute === undefined ? undefined : template?.value.member?.(attribute);
      return resolved ? passThrough(resolved, 'selected', undefined, [each.trace]) : each;
    });
  return { by, value, template, version };
}

/** The arguments of two launch_template blocks, lined up: `id` and `name` are two ways to say one thing. */
export function templateArguments(
  pairing: Pairing,
  before: BodyInstance,
  after: BodyInstance,
  guard: Guard,
): [name: string, before: Value | undefined, after: Value | undefined][] {
  const [earlier, later] = [attachment(pairing.before, before, guard), attachment(pairing.after, after, guard)];
  const identity = earlier.by === later.by ? earlier.value : earlier.template?.value.member?.(later.by);
  return [
    [later.by, identity, later.value],
    ['version', earlier.version, later.version],
  ];
}

/** A group with a name of its own has no prefix, and one made from a prefix has a name that starts with it. */
function switchesNaming(
  { argument, before: earlier, after }: Difference,
  { body, lifecycle }: ResourceInstance,
): boolean {
  const isGiven = (value: Value | undefined): value is Value =>
    value !== undefined &&
    !restsOnDefault(value) &&
    (value.kind === 'string' ? value.value !== '' : value.kind === 'unknown' && value.operation === 'template');
  const isSettled = !lifecycle.ignores('node_group_name') && !lifecycle.ignores('node_group_name_prefix');
  if (!isSettled || (earlier?.kind ?? 'null') !== 'null' || !isGiven(after)) return false;
  if (argument === 'node_group_name_prefix') return isGiven(body.argument('node_group_name'));
  const prefix = argument === 'node_group_name' ? body.argument('node_group_name_prefix') : undefined;
  return (
    isGiven(prefix) && prefix.kind === 'string' && after.kind === 'string' && !after.value.startsWith(prefix.value)
  );
}

export function refineForGroup(difference: Difference, before: ResourceInstance): Difference {
  const { upstream, effect } = difference;
  if (effect === 'replace' && switchesNaming(difference, before))
    return { ...difference, doubt: undefined, surelyDiffers: true };
  if (effect !== 'roll') return difference;
  if ([difference.before, difference.after].some(isAlias)) {
    return doubting(difference, 'the alias may stand for that very version');
  }
  if (upstream?.event === 'deferred')
    return { ...difference, doubt: difference.doubt ?? 'the deferred read may give the same version' };
  if (upstream?.event !== 'updated' || upstream.change?.after?.declaration.type !== LAUNCH_TEMPLATE_TYPE)
    return difference;
  const edited = upstream.change.differences.filter((each) => !NO_NEW_VERSION.has(each.argument));
  if (edited.length === 0) return { ...difference, effect: 'update' };
  const makesVersion = edited.some(
    (each) => each.surelyDiffers && each.argument !== 'update_default_version' && each.upstream?.event !== 'deferred',
  );
  return makesVersion ? difference : { ...difference, doubt: difference.doubt ?? 'the template may keep its version' };
}

import { argumentOrNull, flagIn } from '../../instances/body-instance';
import type { ResourceInstance } from '../../instances/resource-instance';
import type { ArgumentPair, BlockPair } from '../../plan/behaviour';
import { isTags, passesOn, reachesProvider, type Difference } from '../../plan/change';
import type { StoredBody } from '../../plan/prior-state';
import { reason, type Reason } from '../../plan/reason';
import { certainly, doubted, isCertain, possibly, surelyChanges } from '../../plan/verdict';
import { ALIASES, OF_THE_DEFAULT, UPDATES_DEFAULT } from '../../providers/launch-template';
import type { AttributePath } from '../../terraform/attribute-path';
import { isAlwaysBlank, isBlank, isNullOrEmptyText } from '../../values/blanks';
import { branchesOf, casesOf, eachBranch, type Guard } from '../../values/choice';
import { passThrough } from '../../values/provenance';
import { termOf } from '../../values/term';
import { pathOf } from '../../values/trace';
import { isFalse, isTrue, type Settled, type Value } from '../../values/value';
import {
  namedBy,
  referenceIn,
  templateNamedBy,
  templateReferenceOf,
  templateUsedBy,
  templateWithAttribute,
  writtenReferenceIn,
} from './launch-template';

export type Alias = keyof typeof ALIASES;

export function aliasOf(value: Value | undefined): Alias | undefined {
  return value?.kind === 'string' && Object.hasOwn(ALIASES, value.value) ? (value.value as Alias) : undefined;
}

/** Auto Scaling keeps an alias as it is written, and takes the default version where none is given. */
export function aliasIn(version: Value | undefined): Alias | undefined {
  return !version || isNullOrEmptyText(version) ? '$Default' : aliasOf(version);
}

/** Whether a template makes each new version its default, so that both aliases stand for one number; if we can tell. */
export function defaultIsLatest({ body }: ResourceInstance): boolean | undefined {
  const updates = flagIn(body, UPDATES_DEFAULT);
  return isTrue(updates) || (isFalse(updates) || isAlwaysBlank(updates) ? false : undefined);
}

/** Whether a template may name its default version itself. */
export function writesDefault(template: ResourceInstance | undefined): boolean {
  return !isAlwaysBlank(template?.body.argument(ALIASES.$Default));
}

/** A version, with the `id` and the `name` of the template that it is used with. */
export interface VersionUse {
  readonly tried: Settled;
  readonly id: Settled;
  readonly name: Settled;
}

/** Whether what was tried is the alias's number for the very template that the group uses. */
export function resolvesAlias(group: ResourceInstance, { id, name, tried }: VersionUse, alias: Alias): boolean {
  const { evaluation } = group.module;
  const used = templateNamedBy(group, id, name);
  const source =
    templateWithAttribute(evaluation, tried, ALIASES[alias]) ??
    (used && defaultIsLatest(used.instance) ? templateWithAttribute(evaluation, tried, ALIASES.$Default) : undefined);
  // A template may set its default version itself.
  const configured = used?.instance.body.argument(ALIASES[alias]);
  if (!source) return configured !== undefined && pathOf(tried.trace).includes(configured.trace);
  if (source.instance.declaration.mode === 'managed') return source.identity === used?.identity;
  // A data source on a template that another module manages sees its edits one apply late.
  const [readId, readName] = (['id', 'name'] as const).map((each) => source.instance.body.argument(each));
  const read =
    readId?.kind === 'choice' || readName?.kind === 'choice'
      ? undefined
      : templateNamedBy(source.instance, readId, readName);
  if (read && read.instance.module !== source.instance.module) return false;
  const [by, wanted] = referenceIn(id, name);
  const written = by === 'id' ? readId : readName;
  return source.identity === used?.identity || (written !== undefined && termOf(written) === termOf(wanted));
}

/** The arguments of two launch_template blocks, lined up: `id` and `name` say one thing, as do an alias and its number. */
export function lineUpTemplates({ planner, before, after, owners, guard }: BlockPair): ArgumentPair[] {
  const [earlier, later] = [templateUseIn(owners[0], before, guard), templateUseIn(owners[1], after, guard)];
  const identity = earlierIdentity(earlier, later);
  const values = [before, after].map((body) => argumentOrNull(body, 'version'));
  const isSameNumber = casesOf([...values, ...templateReferenceOf({ body: after })], guard).every((each) => {
    const [was, tried, id, name] = each.values as [Settled, Settled, Settled, Settled];
    const alias = aliasOf(was);
    return (
      termOf(was) === termOf(tried) || (alias !== undefined && resolvesAlias(owners[1], { tried, id, name }, alias))
    );
  });
  const isSameTemplate = identity && later.value && planner.relate(identity, later.value) === 'same';
  const isRespelled = isSameNumber && isSameTemplate && values.flatMap(branchesOf).some(aliasOf);
  // Where the id is null in some runs, the name stands in for it.
  const names: ArgumentPair[] =
    later.by === 'id' && (earlier.by === 'id' || branchesOf(later.value).some(isBlank))
      ? [['name', before.argument('name'), after.argument('name')]]
      : [];
  return [
    [later.by, identity, later.value],
    ...names,
    ['version', isRespelled && !writesDefault(later.template) ? later.version : earlier.version, later.version],
  ];
}

/** The earlier template, named as the later one is: by id or by name. */
export function earlierIdentity(earlier: TemplateUse, later: TemplateUse): Value | undefined {
  return earlier.by === later.by ? earlier.value : earlier.template?.attribute(later.by);
}

export interface TemplateUse {
  readonly by: 'id' | 'name';
  readonly value: Value | undefined;
  readonly template: ResourceInstance | undefined;
  readonly version: Value | undefined;
}

export function templateUseIn(group: ResourceInstance | undefined, body: StoredBody, guard: Guard): TemplateUse {
  const by = namedBy(body, guard);
  const template = templateUsedBy(group, body, guard);
  const written = body.argument('version');
  // An alias moves with the template just as the attribute does.
  const version =
    written &&
    eachBranch(written, (each) => {
      const alias = aliasOf(each);
      return alias && template
        ? passThrough(template.attribute(ALIASES[alias]), 'selected', undefined, [each.trace])
        : each;
    });
  return { by, value: writtenReferenceIn(body, by), template, version };
}

/** A roll that comes from upstream takes place only if the value is really another by the time of the apply. */
export function rollIfValueMoves(difference: Difference): Difference {
  const { verdict, upstream: [upstream] = [] } = difference;
  const mayOnlyUpdate = (why: Reason): Difference =>
    isCertain(verdict) ? { ...difference, verdict: possibly('roll', why, 'update') } : difference;
  if (!upstream) return difference;
  if (!passesOn(upstream, difference.after))
    return mayOnlyUpdate(reason(upstream.event === 'deferred' ? 'read-may-match' : 'not-comparable'));
  if (upstream.event !== 'updated') return difference;
  const edited = (upstream.change?.differences ?? []).filter(isOfContents);
  if (edited.length === 0 && difference.isEditedToo) return mayOnlyUpdate(reason('not-comparable'));
  if (edited.length === 0) return { ...difference, verdict: doubted(certainly('update'), upstream.doubt) };
  return edited.some(makesVersion) ? difference : mayOnlyUpdate(reason('template-may-keep'));
}

/** A template's own tags make the plan show its versions as unknown, but make no new version. */
function isOfContents(difference: Difference): boolean {
  return reachesProvider(difference) && !isTags(difference.path);
}

/** Whether a version of a template holds this argument. */
export function isVersioned(path: AttributePath): boolean {
  return !isTags(path) && !OF_THE_DEFAULT.includes(path.top);
}

export function makesVersion(difference: Difference): boolean {
  const { verdict, path, upstream: [upstream] = [], after } = difference;
  if (!reachesProvider(difference) || !surelyChanges(verdict) || !isVersioned(path)) return false;
  return !upstream || passesOn(upstream, after);
}

/** Whether a version is sure to be no alias, though its number need not be known. */
export function isNumbered(version: Value | undefined): boolean {
  if (version?.kind === 'unknown') return version.isNumeral === true || version.type.kind === 'number';
  return version?.kind !== 'choice' && !aliasIn(version);
}

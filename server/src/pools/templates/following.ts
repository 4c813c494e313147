// Which version of its launch template a group of either kind gets.
import type { ResourceInstance } from '../../instances/resource-instance';
import { reason } from '../../plan/reason';
import { NODE_GROUP_TYPE } from '../../providers/eks-node-group';
import { restsOnDefault } from '../../values/provenance';
import { evidenceFor, isInDoubt, weakened, type Evidence } from '../evidence';
import { versionCasesOf, type VersionCase } from './attachment';
import { placedTemplateBlocksOf, templateBlocksOf, templateNamedBy } from './launch-template';
import { aliasIn, defaultIsLatest, isNumbered, resolvesAlias, type Alias } from './template-version';

/** `latest` is the template as it is written, `pinned` a version that no edit of it moves, `other` anything else. */
type Following = 'latest' | 'pinned' | 'other';

function allVersionCasesOf(group: ResourceInstance): VersionCase[] {
  return templateBlocksOf(group.body).flatMap((block) => versionCasesOf(group, block));
}

/** Which version of its template a group asks for, in each way that it may have one. */
function followingOf(group: ResourceInstance, cases = allVersionCasesOf(group)): Following[] {
  return cases.map((use) => {
    const template = templateNamedBy(group, use.id, use.name)?.instance;
    if (!template) return 'other';
    const asksFor = (alias: Alias): boolean => aliasIn(use.version) === alias || resolvesAlias(group, use, alias);
    if (asksFor('$Latest')) return 'latest';
    const moves = defaultIsLatest(template);
    if (asksFor('$Default')) return moves === undefined ? 'other' : moves ? 'latest' : 'pinned';
    return use.version.kind === 'number' || use.version.kind === 'string' ? 'pinned' : 'other';
  });
}

/** Whether the text of its template, if it has one, is what the group gets. */
export function getsTemplateAsWritten(group: ResourceInstance): boolean {
  return followingOf(group).every((each) => each === 'latest');
}

/** What a template's text shows is certain only where the group gets that text. */
export function restingOnTemplate(evidence: Evidence, group: ResourceInstance): Evidence {
  return weakened(evidence, getsTemplateAsWritten(group) ? undefined : reason('other-version'));
}

/** Like `evidenceFor`, where some of the values are read from the group's template. */
export const evidenceFromTemplate: typeof evidenceFor = (group, values, holds) => {
  const evidence = evidenceFor(group, values, holds);
  return evidence && restingOnTemplate(evidence, group);
};

/** Whether a live group stays on its version whatever it asks for. A new one still gets what is written. */
export function ignoresVersion(group: ResourceInstance): boolean {
  const { body, lifecycle, declaration } = group;
  const follows = placedTemplateBlocksOf(body).some(
    ({ block, version }) => !lifecycle.ignores(version) && versionCasesOf(group, block).length > 0,
  );
  if (follows) return false;
  const cases = allVersionCasesOf(group);
  // EKS stores an alias's number. Auto Scaling stores the alias, which moves on by itself.
  return (
    cases.length > 0 && (declaration.type === NODE_GROUP_TYPE || cases.every(({ version }) => isNumbered(version)))
  );
}

/** Why a new version of its template does not reach a live group. */
export function whatHoldsVersion(
  group: ResourceInstance,
): { readonly by: 'ignore_changes' | 'pin'; readonly certain: boolean } | undefined {
  if (ignoresVersion(group)) return { by: 'ignore_changes', certain: !isInDoubt(group) };
  const cases = allVersionCasesOf(group);
  if (cases.length === 0 || followingOf(group, cases).some((each) => each !== 'pinned')) return undefined;
  const isOnDefault = cases.some(({ version }) => restsOnDefault(version));
  return { by: 'pin', certain: !isOnDefault && !isInDoubt(group) };
}

import { argumentOrNull } from '../../instances/body-instance';
import { headerOf, placeOf } from '../../instances/places';
import { editedDifferences } from '../../plan/change';
import { UPDATE_ALL } from '../../plan/supposition';
import { isGraver } from '../../plan/verdict';
import { evidenceFor } from '../../pools/evidence';
import type { NodeGroup } from '../../pools/node-group';
import { SELF_MANAGED_GROUP } from '../../pools/self-managed/kind';
import { REFRESH, refreshOn } from '../../pools/self-managed/refresh';
import { attachmentsOf, versionUseIn, versionValuesOf, type Attachment } from '../../pools/templates/attachment';
import { templatesOfGroup } from '../../pools/templates/launch-template';
import { aliasOf } from '../../pools/templates/template-version';
import { offered } from '../../rewrite/fix';
import type { Place } from '../../terraform/problem';
import { termOf } from '../../values/term';
import { isTrue, type Settled } from '../../values/value';
import { wayToGroup, whereWritten } from '../common/finding-places';
import { versionArgumentOf } from '../common/templates/attachments';
import { inEachGroup, type Occurrence, type Rule } from '../rule';
import { followLatestFix } from './fixes';
import { whyStill } from './still';

export const refreshNeverStarts: Rule<Attachment> = {
  id: 'refresh-never-starts',
  summary: 'A self-managed group has an instance refresh that no edit of its launch template starts.',

  check: ({ configuration }) => inEachGroup(configuration.groupsOfKind(SELF_MANAGED_GROUP), occurrencesIn),

  fixesAreManual: true,
  fixes: (occurrences, context) =>
    offered(
      followLatestFix(
        occurrences.map(({ detail }) => detail),
        context,
      ),
    ),
};

function* occurrencesIn(group: NodeGroup): Generator<Occurrence<Attachment>> {
  const refreshes = group.blocks(REFRESH);
  const [refresh] = refreshes;
  if (!refresh || group.resource.body.damaged) return;
  for (const { block } of attachmentsOf(group)) {
    if (block.body.damaged) continue;
    const values = versionValuesOf(block);
    const evidence = evidenceFor(
      group.resource,
      [...values, ...refreshes.map(({ presence }) => presence)],
      (settled) => {
        const use = versionUseIn(settled);
        return !!use && settled.slice(values.length).some(isTrue) && whyStill(group, use) !== undefined;
      },
    );
    const use = evidence && versionUseIn(evidence.values);
    if (!evidence || !use || startsAnotherWay(group)) continue;
    const at = placeOfVersion({ group, block }, use.tried);
    const { certain, doubt } = evidence;
    const remark = { ...headerOf(refresh.declared), message: 'The refresh is asked for here.' };
    yield {
      about: group,
      at,
      severity: 'warning',
      certain,
      doubt,
      message: ({ names }) =>
        `An edit of the launch template ${certain ? 'starts' : 'may start'} no instance refresh of ${names}: ${whyStill(group, use)}, so the plan shows no change to the group, and running nodes keep their old settings.`,
      related: wayToGroup(group, at, use.tried, [remark]),
      detail: { group, block },
    };
  }
}

function placeOfVersion(attachment: Attachment, version: Settled): Place {
  const { group, block } = attachment;
  if (group.entry || aliasOf(version)) return whereWritten(group, version);
  const written = versionArgumentOf(attachment);
  return written ? placeOf(written) : headerOf(block.declared);
}

/** The known ways around: the template's version in the group's name or in a tag that is a trigger, or its image there. */
function startsAnotherWay(group: NodeGroup): boolean {
  const differences = editedDifferences(group.planner(UPDATE_ALL).changeOf(group.resource));
  if (differences.some(({ verdict }) => isGraver(verdict.atMost, 'update'))) return true;
  const images = templatesOfGroup(group).flatMap(({ body }) => body.argument('image_id') ?? []);
  const tags = refreshOn(group.resource.body, 'tag') ? group.blocks('tag') : [];
  return tags.some(({ body }) => images.some((image) => termOf(image) === termOf(argumentOrNull(body, 'value'))));
}

// An empty placement block gives a template a new version on every apply.
import { headerOf } from '../../instances/places';
import type { ResourceInstance } from '../../instances/resource-instance';
import type { Upstream } from '../../plan/change';
import { isCertain, type Action } from '../../plan/verdict';
import { PLACEMENT, templateDrifts } from '../../pools/managed/template-behaviour';
import type { NodeGroup } from '../../pools/node-group';
import type { Drift } from '../../pools/pool-kind';
import { templatesOfGroup } from '../../pools/templates/launch-template';
import type { Fix } from '../../rewrite/fix';
import { Rewrite } from '../../rewrite/rewrite';
import { itemsOf, unwrap } from '../../syntax/walk';
import { isUsersFile, type Place } from '../../terraform/problem';
import { isSequence } from '../../values/value';
import { whereWritten } from '../common/finding-places';
import { deletionOf, groupsTaking, settingOf } from '../common/known-modules/group-text';
import { isEditable } from '../common/sharing';
import { reachesOf } from '../common/standing';
import type { FixContext } from '../rule';

export interface EmptyPlacement {
  readonly template: ResourceInstance;
  readonly drift: Drift;
  readonly at: Place;
  /** What the group itself comes to; `none` where it does not follow the template's versions. */
  readonly consequence: Action;
  readonly certain: boolean;
}

export function emptyPlacementsOf(group: NodeGroup): EmptyPlacement[] {
  const templates = templatesOfGroup(group);
  return templates
    .filter(({ declaration }) => declaration.mode === 'managed')
    .flatMap((template) =>
      templateDrifts(template).map((drift) => {
        const planner = group.planner();
        const isDrift = ({ change, causes = [] }: Upstream): boolean =>
          change?.after === template && causes.some(({ path }) => PLACEMENT.contains(path));
        const [reach] = reachesOf(group, planner, planner.changeOf(group.resource), isDrift);
        const verdict = reach?.chain[0].difference.verdict;
        const certain = drift.evidence.certain && (verdict ? isCertain(verdict) : templates.length === 1);
        return { template, drift, at: placeOfDrift(group, drift), consequence: verdict?.atMost ?? 'none', certain };
      }),
    );
}

function placeOfDrift(group: NodeGroup, { block }: Drift): Place {
  if (block && isUsersFile(block.declared.file)) return headerOf(block.declared);
  const [given] = block?.forEach && isSequence(block.forEach) ? block.forEach.items : [];
  return whereWritten(group, given, block?.forEach);
}

/** Only what is empty as written can go: a reference may have a value in another run. */
export function emptyPlacementFix(
  group: NodeGroup,
  { template, drift }: EmptyPlacement,
  context: FixContext,
): Fix | undefined {
  const { declaration } = template;
  const written = drift.block?.declared.node;
  if (isUsersFile(declaration.file)) {
    if (written?.kind !== 'block' || itemsOf(written.body).length > 0 || !isEditable(declaration)) return undefined;
    return fixFrom(new Rewrite().remove(declaration.file, declaration.node, written));
  }
  const setting = settingOf(group, PLACEMENT.top);
  const value = setting && unwrap(setting.entry.value);
  if (!setting || value?.kind !== 'object' || value.items.length > 0) return undefined;
  return fixFrom(deletionOf(setting, groupsTaking(setting, context)));
}

function fixFrom(deletion: Rewrite | undefined): Fix | undefined {
  return deletion?.toFix('delete-empty-placement', 'Delete the empty placement', 'safe');
}

// The provider makes a template version for a new description, but does not say so in the plan.
import type { ResourceInstance } from '../../instances/resource-instance';
import { editedDifferences, reachesProvider, type Difference } from '../../plan/change';
import type { Planner } from '../../plan/planner';
import { reason } from '../../plan/reason';
import { isCertain, NO_CHANGE, possibly } from '../../plan/verdict';
import { UNPLANNED_CONTENT } from '../../providers/launch-template';
import { AttributePath } from '../../terraform/attribute-path';
import { getsTemplateAsWritten, whatHoldsVersion } from '../templates/following';
import { templatesOfGroup } from '../templates/launch-template';
import { asksByAlias } from './drifts';

const PATH = AttributePath.of('launch_template', 0, UNPLANNED_CONTENT);

/** A group that follows its template takes that version with the next plan. `edited` is what this plan shows of it. */
export function laterRoll(planner: Planner, group: ResourceInstance, edited: readonly Difference[]): Difference[] {
  if (edited.some(({ path }) => path.top === PATH.top)) return [];
  const described = templatesOfGroup({ resource: group })
    .flatMap((template) =>
      template.declaration.mode === 'managed' ? editedDifferences(planner.changeOf(template)) : [],
    )
    .find((each) => each.path.top === UNPLANNED_CONTENT && reachesProvider(each));
  if (!described || whatHoldsVersion(group) || !getsTemplateAsWritten(group)) return [];
  const shown = { path: PATH, before: described.before, after: described.after };
  // Every apply asks EKS for an alias anew, and so may find that version at once.
  if (asksByAlias(group)) return [{ ...shown, verdict: possibly('roll', reason('alias-may-find')) }];
  return [{ ...shown, verdict: NO_CHANGE, rollsLater: isCertain(described.verdict) ? 'surely' : 'perhaps' }];
}

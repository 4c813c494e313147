import { argumentOrNull } from '../../instances/body-instance';
import type { ResourceInstance } from '../../instances/resource-instance';
import type { Difference } from '../../plan/change';
import { providerDifferences } from '../../plan/provider-differences';
import { endsInstance } from '../../plan/verdict';
import type { Comparison, PlannedChange } from '../../pools/comparison';
import { Configuration } from '../../pools/configuration';
import { leavesPlace } from '../../pools/naming';
import { BOOTSTRAP_ADDONS, BOOTSTRAP_ADMIN, CLUSTER_TYPE } from '../../providers/eks-cluster';
import type { Fix } from '../../rewrite/fix';
import { Rewrite } from '../../rewrite/rewrite';
import { branchesOf } from '../../values/choice';
import { isFalse } from '../../values/value';
import type { Renaming } from '../common/edits/moved-fix';
import type { EditDetail } from '../common/edits/occurrences';
import { inputsHolderOf } from '../common/known-modules/group-text';
import { changeLifecycle } from '../common/lifecycle-edit';
import { isSameNode } from '../common/sharing';
import { withTrials, type FixContext, type ProposedFix, type Trial } from '../rule';

/** Keeps the edit, where the argument that replaces the cluster means nothing to one that exists. */
export function keepClusterFix(edits: readonly EditDetail[], context: FixContext): ProposedFix | undefined {
  const [first] = edits;
  const [cluster, difference] = [first?.change.after, first?.blame.chain[0].difference];
  if (!cluster || !difference) return undefined;
  const fix = cluster.module.usersCall()
    ? settingInput(cluster, difference, edits, context)
    : ignoring(cluster, difference);
  // The title promises that the cluster stays, so no other cause may be left.
  const isPassedBy: Trial['isPassedBy'] = (fixed) => fixed !== undefined && !endsInstance(fixed.verdict.atMost);
  return withTrials(
    fix,
    edits.map(({ change: { planner, address } }) => ({ planner, address, restsOn: [], isPassedBy })),
  );
}

function ignoring({ declaration }: ResourceInstance, { path }: Difference): Fix | undefined {
  const ignored = [BOOTSTRAP_ADDONS, BOOTSTRAP_ADMIN].find((each) => path.contains(each));
  if (!ignored) return undefined;
  const why = 'EKS reads this only at creation, and a change would replace the cluster.';
  const rewrite = changeLifecycle(new Rewrite(), declaration, { ignore: [String(ignored)], why });
  return rewrite?.toFix('keep-cluster', `Keep the cluster: ignore changes to ${ignored.steps.at(-1)}`, 'manual');
}

/** A module that works the argument out may take it as an input too. */
function settingInput(
  { module }: ResourceInstance,
  { path, before }: Difference,
  edits: readonly EditDetail[],
  context: FixContext,
): Fix | undefined {
  const [call, input] = [module.usersCall(), BOOTSTRAP_ADDONS.top];
  if (path.top !== input || !call?.module?.definition.variables.has(input)) return undefined;
  const { declaration } = call;
  const holder = inputsHolderOf(call);
  if (!holder || declaration.contents.attributes.has(input)) return undefined;
  const live = String(!isFalse(before));
  const edited = new Set(edits.map(({ comparison, change }) => `${comparison.after.id} ${change.address}`));
  // The call may make a cluster elsewhere that was created with the other value.
  const wouldReplace = ({ id, evaluation }: Configuration): boolean =>
    evaluation
      .instancesOfType(CLUSTER_TYPE)
      .filter(
        (each) =>
          !edited.has(`${id} ${each.address}`) && isSameNode(each.module.usersBlock(each.declaration), declaration),
      )
      .some(({ body }) =>
        branchesOf(argumentOrNull(body, input)).some(
          (each) => each.kind === 'unknown' || String(!isFalse(each)) !== live,
        ),
      );
  if (context.configurationsUsing(declaration.file.path).some(wouldReplace)) return undefined;
  return new Rewrite()
    .set(holder.file, holder.node, input, live)
    .toFix('keep-cluster', `Keep the cluster: set ${input} = ${live}, as it was created`, 'manual');
}

/** Two clusters cannot share a name, so the one new cluster with the name of one that goes is that one. */
export function renamingOf(
  comparison: Comparison,
  { planner }: PlannedChange,
  before: ResourceInstance,
): Renaming | undefined {
  const name = before.body.argument('name');
  const [after, rival] = planner.pairing.after.instancesOfType(CLUSTER_TYPE).filter((cluster) => {
    const other = cluster.body.argument('name');
    const isNew = !planner.pairing.predecessorOf(cluster) && !cluster.address.isOpen;
    if (!isNew || !name || !other || planner.relate(name, other) !== 'same') return false;
    return !leavesPlace([...planner.differences(before, cluster), ...providerDifferences(planner, before, cluster)]);
  });
  return after && !rival && !before.address.isOpen ? { comparison, before, after, group: undefined } : undefined;
}

// The edits since the baseline that leave a live group as it is, though they look as if they would change it.
import { headerOf, placeOfHolder, type Remark } from '../../instances/places';
import { alterationsOf, type Alteration } from '../../plan/alterations';
import { blame, editsIn } from '../../plan/blame';
import { BodyDifferences } from '../../plan/body-differences';
import { editedDifferences, sparingRunning } from '../../plan/change';
import type { Planner } from '../../plan/planner';
import { asWritten } from '../../plan/prior-state';
import { endsInstance, surelyChanges } from '../../plan/verdict';
import { isInDoubt } from '../../pools/evidence';
import type { NodeGroup } from '../../pools/node-group';
import { showSize } from '../../pools/refusal';
import { SELF_MANAGED_GROUP } from '../../pools/self-managed/kind';
import { LAUNCH_SETTINGS } from '../../pools/self-managed/refresh';
import { whatHoldsVersion } from '../../pools/templates/following';
import { templateBlocksOf, templatesOfGroup } from '../../pools/templates/launch-template';
import { makesVersion } from '../../pools/templates/template-version';
import type { Place } from '../../terraform/problem';
import { isWhollyKnown, type Value } from '../../values/value';
import { whereWritten } from '../common/finding-places';
import { whoIgnores } from '../common/wording';

export interface LostEdit {
  readonly at: Place;
  readonly certain: boolean;
  /** The same text may feed other arguments, which it does change. */
  readonly what: string;
  /** Nodes that are started from now on do get it. */
  readonly reachesNewNodes?: boolean;
  /** Whole sentences, the first of which follows a colon. */
  readonly because: string;
  readonly remarks: readonly Remark[];
  readonly alterations: () => readonly Alteration[];
}

export function lostEditsOf(planner: Planner, group: NodeGroup): LostEdit[] {
  const lost = [
    ...ignoredEdits(planner, group),
    ...editsBehindPin(planner, group),
    ...editsForNewNodes(planner, group),
  ];
  if (lost.length === 0) return [];
  // A new group is made from the text as it stands.
  if (endsInstance(planner.changeOf(group.resource).verdict.atMost)) return [];
  return isInDoubt(group.resource) ? lost.map((each) => ({ ...each, certain: false })) : lost;
}

function ignoredEdits(planner: Planner, group: NodeGroup): LostEdit[] {
  const { resource, lifecycle } = group;
  const before = lifecycle.ignored.length > 0 ? asWritten(planner.pairing.predecessorOf(resource)) : undefined;
  if (!before) return [];
  return BodyDifferences.ignored(planner, before, resource).flatMap(({ path, before: was, after: is, verdict }) => {
    // An argument that is only now written is meant for the next replacement.
    if (!isKnownAndSet(was) || !isKnownAndSet(is)) return [];
    const edit = editsIn(planner).tightestBehind([is]);
    const why = whoIgnores(group);
    const { desiredSize } = group.kind;
    const remedy =
      desiredSize.path.dotted === path.dotted
        ? ` To resize the live group, run ${desiredSize.command}${showSize(is)}.`
        : '';
    const because = `${why}, so only a new group gets it.${remedy}`;
    return [
      {
        at: edit ? placeOfHolder(edit) : whereWritten(group, is),
        certain: surelyChanges(verdict),
        what: path.dotted,
        because,
        remarks: [],
        alterations: () => [{ name: path.dotted, before: was, after: is }],
      },
    ];
  });
}

function isKnownAndSet(value: Value | undefined): value is Value {
  return value !== undefined && value.kind !== 'null' && isWhollyKnown(value);
}

function editsBehindPin(planner: Planner, group: NodeGroup): LostEdit[] {
  const { resource } = group;
  const hold = whatHoldsVersion(resource);
  if (!hold) return [];
  const [template, another] = templatesOfGroup(group);
  if (template?.declaration.mode !== 'managed' || another) return [];
  const change = planner.changeOf(template);
  const differences = editedDifferences(change).filter(makesVersion);
  const [difference] = differences;
  if (!difference || endsInstance(change.verdict.atMost)) return [];
  const own = planner.changeOf(resource);
  if (!own.before || editedDifferences(own).some(({ path }) => LAUNCH_SETTINGS.includes(path.top))) return [];
  const why = hold.by === 'pin' ? 'the group is pinned to an earlier one' : "the group's is under ignore_changes";
  const blocks = templateBlocksOf(resource.body);
  return [
    {
      at: blame(planner, change, difference, group.declaredAt).at,
      certain: hold.certain,
      what: 'the launch template',
      because: `it makes a new version, and ${why}.`,
      remarks: blocks.map(({ declared }) => ({ ...headerOf(declared), message: 'The version is chosen here.' })),
      alterations: () => differences.flatMap((each) => alterationsOf(each)),
    },
  ];
}

function editsForNewNodes(planner: Planner, group: NodeGroup): LostEdit[] {
  if (group.kind !== SELF_MANAGED_GROUP) return [];
  const change = planner.changeOf(group.resource);
  const difference = sparingRunning(change);
  if (!difference) return [];
  return [
    {
      at: blame(planner, change, difference, group.declaredAt).at,
      certain: true,
      what: difference.upstream ? 'the launch settings' : difference.path.top,
      reachesNewNodes: true,
      because: `${difference.sparesRunning}.`,
      remarks: [],
      alterations: () => editedDifferences(change).flatMap((each) => (each.sparesRunning ? alterationsOf(each) : [])),
    },
  ];
}

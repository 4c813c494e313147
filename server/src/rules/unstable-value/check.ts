import { placeOf } from '../../instances/places';
import type { ResourceInstance } from '../../instances/resource-instance';
import { reason } from '../../plan/reason';
import { certainly, doubted, gravestFirst, isCertain, type Action, type Verdict } from '../../plan/verdict';
import type { Evidence } from '../../pools/evidence';
import type { NodeGroup } from '../../pools/node-group';
import { templatesOfGroup } from '../../pools/templates/launch-template';
import { offered } from '../../rewrite/fix';
import { isUsersFile } from '../../terraform/problem';
import { groupBy } from '../../text/grouping';
import type { Value } from '../../values/value';
import { wayToGroup, whereSet, whereWritten } from '../common/finding-places';
import { arrivalOf, reachesOf, type Reach } from '../common/standing';
import { being, nameOfResource, subjectDoes, subjectIs, usersNameOf } from '../common/wording';
import { inEachGroup, type Occurrence, type Rule, type Subject } from '../rule';
import { emptyTypesFix, impureCallOf, unstableFixes } from './fixes';
import { mayCallImpureFunction } from './impure-calls';
import { emptyPlacementFix, emptyPlacementsOf, type EmptyPlacement } from './placement';

interface Detail {
  readonly group: NodeGroup;
  /** Empty for an empty `instance_types` or `placement`. */
  readonly reaches: readonly Reach[];
  readonly placement?: EmptyPlacement;
}

export const unstableValue: Rule<Detail> = {
  id: 'unstable-value',
  summary: 'A value that differs on each plan, such as timestamp(), changes or replaces the group on every apply.',
  explains: ['standing'],

  *check({ configuration: { managedGroups: groups, evaluation } }) {
    if (groups.length > 0 && mayCallImpureFunction(evaluation.tree)) yield* inEachGroup(groups, unstableCallsOf);
    yield* inEachGroup(groups, emptyValuesOf);
  },

  fixes(occurrences, context) {
    const reaches = occurrences.flatMap(({ detail }) => detail.reaches);
    if (reaches.length > 0) return unstableFixes(reaches, context);
    const [first] = occurrences;
    if (first?.detail.placement) return offered(emptyPlacementFix(first.detail.group, first.detail.placement, context));
    return offered(first && emptyTypesFix(first.detail.group));
  },
};

function* unstableCallsOf(group: NodeGroup): Generator<Occurrence<Detail>> {
  for (const ofOneCall of groupBy(unstableReaches(group), (reach) => impureCallOf(reach).site.node))
    yield* describe(ofOneCall);
}

function* emptyValuesOf(group: NodeGroup): Generator<Occurrence<Detail>> {
  for (const { kind, evidence } of group.drifts) if (kind === 'empty-instance-types') yield emptyTypes(group, evidence);
  for (const placement of emptyPlacementsOf(group)) yield emptyPlacement(group, placement);
}

/** A template that changes on every plan is worth telling even where the group does not follow it. */
function unstableReaches(group: NodeGroup): Reach[] {
  const planner = group.planner();
  const reachesIn = (instance: ResourceInstance): Reach[] =>
    reachesOf(group, planner, planner.changeOf(instance), ({ event }) => event === 'unstable');
  const own = reachesIn(group.resource);
  const templates = templatesOfGroup(group);
  const ofTemplates = templates.filter(({ declaration }) => declaration.mode === 'managed').flatMap(reachesIn);
  const isTold = ({ origin }: Reach): boolean => own.some((each) => each.origin.difference === origin.difference);
  const untold = ofTemplates.filter((reach) => !isTold(reach));
  return [...own, ...untold.map((reach) => ({ ...reach, certain: reach.certain && templates.length === 1 }))];
}

/** What the group itself comes to; `none` where its template alone changes. */
function consequenceOf({ group, chain: [first] }: Reach): Action {
  return first.change.after === group.resource ? first.difference.verdict.atMost : 'none';
}

/** One occurrence for all the ways in which one call reaches one group. */
function* describe(reaches: readonly Reach[]): Generator<Occurrence<Detail>> {
  const verdictOf = (reach: Reach): Verdict =>
    doubted(certainly(consequenceOf(reach)), reach.certain ? undefined : reason('open-condition'));
  const [gravest] = reaches.toSorted((left, right) => gravestFirst(verdictOf(left), verdictOf(right)));
  const resource = gravest?.origin.change.after;
  if (!gravest || !resource) return;
  const { group, origin, certain, doubt } = gravest;
  const { path, after } = origin.difference;
  const { site, name } = impureCallOf(gravest);
  const at = isUsersFile(site.file) ? placeOf(site) : whereWritten(group, after);
  const target = `${path.dotted}${resource === group.resource ? '' : ` of ${nameOfResource(resource)}`}`;
  const consequence = consequenceOf(gravest);
  const isSure = consequence !== 'roll' || isCertain(gravest.chain[0].difference.verdict);
  const arrival = arrivalOf(gravest);
  const remarks = arrival ? [{ ...arrival, message: `It reaches ${path.dotted} here.` }] : [];
  yield {
    about: group,
    at,
    severity: consequence === 'replace' && certain ? 'error' : 'warning',
    certain,
    doubt,
    message: (subject) =>
      `${outcomeOf(subject, consequence, certain && isSure)}: ${name}() differs each time, and reaches ${target}.`,
    related: wayToGroup(group, at, undefined, remarks),
    detail: { group, reaches },
  };
}

function outcomeOf(subject: Subject, consequence: Action, certain: boolean): string {
  switch (consequence) {
    case 'none':
      return `The launch template of ${subject.names} ${certain ? 'shows' : 'may show'} a diff on every plan`;
    case 'update':
      return `${subjectDoes(subject, certain, 'show')} a diff on every plan`;
    case 'roll':
      return `${subjectDoes(subject, certain, 'roll')} every node on every apply`;
    default:
      return `${subjectIs(subject, certain)} replaced on every apply`;
  }
}

function emptyPlacement(group: NodeGroup, placement: EmptyPlacement): Occurrence<Detail> {
  const { at, consequence, certain, drift } = placement;
  const { doubt } = drift.evidence;
  const cause = `placement ${drift.evidence.certain ? 'is' : 'can be'} empty, and EC2 keeps nothing of an empty block, so the template gets a new version`;
  return {
    about: group,
    at,
    severity: consequence === 'replace' && certain ? 'error' : 'warning',
    certain,
    doubt,
    message: (subject) => `${outcomeOf(subject, consequence, certain)}: ${cause}.`,
    related: wayToGroup(group, at),
    detail: { group, reaches: [], placement },
  };
}

function emptyTypes(group: NodeGroup, { certain, doubt, values }: Evidence): Occurrence<Detail> {
  const [value, types] = [values[0] as Value, group.argument('instance_types')];
  const at = whereSet(group, 'instance_types', value);
  const name = usersNameOf(value) ?? 'instance_types';
  return {
    about: group,
    at,
    severity: certain ? 'error' : 'warning',
    certain,
    doubt,
    message: (subject) =>
      `${subjectIs(subject, certain)} replaced on every apply: ${name} ${being('an empty list', value, types)}, and EKS fills in an instance type.`,
    related: wayToGroup(group, at, value),
    detail: { group, reaches: [] },
  };
}

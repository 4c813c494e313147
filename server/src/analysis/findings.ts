// One cause that reaches many instances, environments or roots is one finding.
import { surrounds } from '../instances/places';
import { doubtAboutInputs } from '../plan/doubts';
import { isOnDefault, reason, wordsFor } from '../plan/reason';
import type { Configuration } from '../pools/configuration';
import { NodeGroup } from '../pools/node-group';
import { editReplacesCluster } from '../rules/edit-replaces-cluster/check';
import { isEditRule, SEVERITIES, type Occurrence, type Rule, type Subject } from '../rules/rule';
import { withClusters } from '../text/coverage';
import { groupBy, indexBy, uniqueBy } from '../text/grouping';
import { counted, listed } from '../text/words';
import { lostClustersFirst } from './harm';
import { byLocation, distinctNotes, instanceKey, locate, locationKey, noteOf } from './locations';
import type { Compared, Finding, InstanceId, Location, Report, Severity } from './results';
import { severityUnder, type Settings } from './settings-file';

/** An occurrence, with who found it and where. */
export interface RuleOccurrence {
  readonly rule: Rule;
  readonly configuration: Configuration;
  readonly occurrence: Occurrence;
}

const MAX_NAMES = 3;
const MAX_RELATED = 12;

export function bySeverity(left: Pick<Finding, 'severity' | 'certain'>, right: typeof left): number {
  return (
    SEVERITIES.indexOf(left.severity) - SEVERITIES.indexOf(right.severity) ||
    Number(right.certain) - Number(left.certain)
  );
}

/** By `findingKey`. */
export function byFinding(occurrences: readonly RuleOccurrence[]): Map<string, RuleOccurrence[]> {
  return indexBy(occurrences, ({ rule, occurrence }) => findingKey(rule.id, locate(occurrence.at)));
}

export function findingKey(rule: string, location: Pick<Finding, 'file' | 'range'>): string {
  return `${rule} ${locationKey(location)}`;
}

/** One finding for each list of occurrences that share a rule and a place. */
export function findingsFrom(
  lists: readonly RuleOccurrence[][],
  levels: ReadonlyMap<string, Severity | 'off'>,
): Finding[] {
  return lists.map((list) => {
    const group = list.toSorted((left, right) => bySeverity(left.occurrence, right.occurrence)) as [
      RuleOccurrence,
      ...RuleOccurrence[],
    ];
    const [{ rule, occurrence }] = group;
    const wording = ({ occurrence: each }: RuleOccurrence): string => each.message({ names: '', plural: true });
    const worded = wording(group[0]);
    const alike = group.filter((each) => wording(each) === worded);
    const environments = distinct(alike.flatMap(({ configuration }) => configuration.environment ?? []));
    const holdsIn = environments.length > 0 ? ` (in ${listed(environments, MAX_NAMES)})` : '';
    const named = new Set(alike.map(({ occurrence: each }) => each.about.label));
    const others = group.filter(({ occurrence: each }) => !named.has(each.about.label));
    const also = others.length > 0 ? ` It concerns ${subjectOf(others).names} too.` : '';
    const message = occurrence
      .message(subjectOf(alike))
      .replace(/\.?$/, () => `${holdsIn}.${also}${howToSettle(group[0])}`);
    const location = locate(occurrence.at);
    // Whoever looks at the finding sees the text around it.
    const elsewhere = alike
      .slice(0, MAX_NAMES)
      .flatMap((each) => each.occurrence.related.filter((remark) => !surrounds(remark, occurrence.at)));
    const level = severityUnder(levels, rule.id, occurrence.severity);
    return {
      rule: rule.id,
      severity: level === 'off' ? occurrence.severity : level,
      certain: occurrence.certain,
      message,
      instances: distinctInstances(group.map(instanceOf)),
      ...location,
      related: distinctNotes(elsewhere.map(noteOf)).slice(0, MAX_RELATED),
    };
  });
}

/** A sentence for a "may" that configuration would turn into a yes or a no. An edit's finding has its verdict's reason. */
function howToSettle({ rule, configuration, occurrence }: RuleOccurrence): string {
  const { about, certain, doubt } = occurrence;
  if (certain || isEditRule(rule.id)) return '';
  const ofDefault =
    about instanceof NodeGroup && about.dormant
      ? reason('off-by-default')
      : doubt && isOnDefault(doubt)
        ? doubt
        : undefined;
  const why = doubtAboutInputs(configuration.evaluation) ?? ofDefault;
  return why ? ` Not certain: ${wordsFor(why)}.` : '';
}

function instanceOf({ configuration: { root, environment }, occurrence }: RuleOccurrence): InstanceId {
  return { root, environment, address: occurrence.about.address.text };
}

function distinct(texts: readonly string[]): string[] {
  return [...new Set(texts)];
}

function distinctInstances(instances: readonly InstanceId[]): InstanceId[] {
  return uniqueBy(instances, instanceKey);
}

function subjectOf(found: readonly RuleOccurrence[]): Subject {
  const labels = distinct(found.map(({ occurrence }) => occurrence.about.label));
  return {
    names: listed(
      labels.map((label) => JSON.stringify(label)),
      MAX_NAMES,
    ),
    plural: labels.length > 1,
  };
}

/** A finding about no instance, such as an unseen edit, is told from others at its place by its words. */
function mergeKey(finding: Finding): string {
  return findingKey(finding.rule, finding) + (finding.instances.length === 0 ? finding.message : '');
}

export function withStates(reports: readonly Partial<Report>[]): Pick<Report, 'states'> {
  const states = distinct(reports.flatMap((report) => report.states ?? []));
  return states.length > 0 ? { states } : {};
}

/** Several roots' reports as one, sorted by place after any lost cluster. Roots that share a module may report the same thing. */
export function mergeReports(reports: readonly Report[]): Report {
  const all = reports.flatMap((report) => report.findings).sort(bySeverity);
  const findings = groupBy(all, mergeKey).map(([first, ...others]) => {
    // A module's unused suppression has no instances, and reads the same from each root.
    if (others.length === 0 || first.instances.length === 0) return first;
    const message = `${first.message} It holds in ${counted(others.length, 'more root module')}.`;
    return {
      ...first,
      message,
      instances: distinctInstances([first, ...others].flatMap(({ instances }) => instances)),
    };
  });
  const total = (what: keyof Compared): number => reports.reduce((sum, { compared }) => sum + (compared[what] ?? 0), 0);
  const rank = ({ rule }: Finding): number => Number(rule !== editReplacesCluster.id);
  return {
    findings: findings.sort(
      (left, right) => rank(left) - rank(right) || byLocation(left, right) || (left.rule < right.rule ? -1 : 1),
    ),
    problems: distinctNotes(reports.flatMap((report) => report.problems)).sort(byLocation),
    notices: distinctNotes(reports.flatMap((report) => report.notices)).sort(byLocation),
    changes: lostClustersFirst(reports.flatMap((report) => report.changes)),
    unseen: distinctNotes(reports.flatMap((report) => report.unseen)).sort(byLocation),
    assumptions: distinctNotes(reports.flatMap((report) => report.assumptions)).sort(byLocation),
    ...withStates(reports),
    compared: {
      roots: total('roots'),
      environments: total('environments'),
      groups: total('groups'),
      ...withClusters(total('clusters')),
    },
  };
}

/** A finding that is about no instance. It is an info unless the settings say otherwise. */
export function findingAt(
  { file, range }: Location,
  { rule, certain, message }: Pick<Finding, 'rule' | 'certain' | 'message'>,
  { rules }: Settings,
): Finding | [] {
  const severity = severityUnder(rules, rule, 'info');
  return severity === 'off' ? [] : { rule, severity, certain, message, instances: [], file, range, related: [] };
}

// An inventory and a report as one tree of rows, which `list` prints and the editor's view shows.
import { isEditRule, SEVERITIES } from '../../rules/rule';
import { groupBy, indexBy } from '../../text/grouping';
import { counted } from '../../text/words';
import { byHarm } from '../harm';
import type {
  Change,
  ChangeCause,
  Effect,
  Finding,
  InstanceId,
  Location,
  Note,
  Report,
  Severity,
  Unseen,
} from '../results';
import { consequenceOf, describeCause, remarksOn } from '../wording';
import type { Gap, Inventory, ListedCluster, ListedGroup, Mend } from './types';

export interface Row {
  readonly kind:
    | 'root'
    | 'environment'
    | 'cluster'
    | 'group'
    | 'fact'
    | 'finding'
    | 'change'
    | 'cause'
    | 'step'
    | 'remark'
    | 'gaps'
    | 'gap';
  /** Tells it from its siblings, and stays the same while the text is edited. */
  readonly key: string;
  readonly label: string;
  readonly description?: string | undefined;
  /** Of a group, a cluster or another resource. */
  readonly address?: string;
  /** The gravest that the edit does to it, or to anything below it. */
  readonly effect?: Effect | undefined;
  /** Of the gravest finding. */
  readonly severity?: Severity | undefined;
  readonly at?: Location | undefined;
  readonly mend?: Mend | undefined;
  readonly children: readonly Row[];
}

const FACT_LABELS: Readonly<Record<keyof ListedGroup['facts'], string>> = {
  instanceTypes: 'Instance types',
  image: 'Image',
  imageFloats: 'Image floats',
  version: 'Kubernetes',
  sizes: 'Nodes',
  createsFirst: 'A replacement',
};

const MENDS: Partial<Record<Unseen['reason'], Mend>> = {
  'file-not-read': 'configure',
  'workspace-variable': 'configure',
};

/** What is below a root. With no environments, that level is left out. */
export function outlineOf(inventory: Inventory, report: Report): Row[] {
  const changes = byHarm(report.changes.filter(({ root }) => root === inventory.root));
  const names = [...new Set([...inventory.environments, ...changes.map(({ environment }) => environment)])];
  const findings = report.findings.filter(({ rule }) => !isEditRule(rule));
  const environments = names.flatMap((name): Row[] => {
    const isHere = ({ root, environment }: InstanceId): boolean => root === inventory.root && environment === name;
    const [groups, changed] = [inventory.groups.filter(isHere), changes.filter(isHere)];
    const found = findings.flatMap((finding) =>
      finding.instances.filter(isHere).map(({ address }) => ({ address, finding })),
    );
    const children = new Outline(changed, found).rows(inventory.clusters.filter(isHere), groups);
    if (name === null) return children;
    return [{ kind: 'environment', key: name, label: name, ...rowSummaryOf(groups.length, changed), children }];
  });
  return [...environments, ...gapRows(inventory.gaps, report)];
}

/** What a root's or an environment's row says of all that is below it. `changes` are in order of harm. */
export function rowSummaryOf(groups: number, changes: readonly Change[]): Pick<Row, 'description' | 'effect'> {
  // The rows tell of the next plan, so a standing change counts here. The status bar tells only of the edit.
  const real = changes.filter(({ effect }) => effect !== 'none');
  const parts = [
    groups > 0 ? counted(groups, 'group') : 'no groups seen',
    real.length > 0 && counted(real.length, 'change'),
  ];
  return { description: parts.filter(Boolean).join(', '), effect: real.find(({ accepted }) => !accepted)?.effect };
}

/** One row over all that could not be seen or compared, or none. */
export function gapRows(gaps: readonly Gap[], { unseen, problems }: Pick<Report, 'unseen' | 'problems'>): Row[] {
  const row = (note: Note, mend: Mend | undefined, description?: string): Omit<Row, 'key'> => {
    return { kind: 'gap', label: note.message, description, at: locationOf(note), mend, children: [] };
  };
  // An edit of a module that is not followed is mended as the module is.
  const mendOf = ({ reason }: Unseen): Mend | undefined =>
    MENDS[reason] ?? gaps.find((gap) => gap.reason === reason)?.mend;
  const children = numbered([
    ...problems.filter(({ kind }) => kind !== 'internal').map((problem) => row(problem, undefined)),
    ...gaps.map((gap) => row(gap, gap.mend)),
    ...unseen.map((edit) => row(edit, mendOf(edit), edit.accepted ? 'accepted' : undefined)),
  ]);
  return children.length > 0 ? [{ kind: 'gaps', key: '', label: 'Not seen', children }] : [];
}

/** The rows of one environment. */
class Outline {
  private readonly changes: Map<string, Change>;
  private readonly findings: Map<string, readonly { readonly finding: Finding }[]>;

  constructor(changes: readonly Change[], found: readonly { address: string; finding: Finding }[]) {
    this.changes = new Map(changes.map((change) => [change.address, change]));
    this.findings = indexBy(found, ({ address }) => address);
  }

  rows(clusters: readonly ListedCluster[], groups: readonly ListedGroup[]): Row[] {
    const present = new Set([...clusters, ...groups].map(({ address }) => address));
    const strays = groups.filter(({ cluster }) => !present.has(cluster.address ?? ''));
    // What the edit takes out of the text, and the other resources that it replaces.
    const others = [...this.changes.values()].filter(({ address }) => !present.has(address));
    const rowOfOther = (change: Change): Row =>
      this.instance(change.kind === 'cluster' ? 'cluster' : 'group', change, anchorOf(change));
    const superseded = new Map(
      others.flatMap((change) => (change.successor ? [[change.successor.address, change]] : [])),
    );
    const rowsOfGroups = (members: readonly ListedGroup[]): Row[] =>
      toldApart(
        members.flatMap((group) => {
          const old = superseded.get(group.address);
          return old ? [rowOfOther(old), this.group(group)] : this.group(group);
        }),
      );
    const shownBeside = new Set(groups.map(({ address }) => superseded.get(address)));
    return [
      ...toldApart(others.filter((change) => !shownBeside.has(change)).map(rowOfOther)),
      ...clusters.map((cluster) => {
        const members = groups.filter((group) => group.cluster.address === cluster.address);
        const version = cluster.version.value === null ? undefined : `Kubernetes ${cluster.version.text}`;
        return this.instance('cluster', cluster, locationOf(cluster), version, rowsOfGroups(members));
      }),
      ...groupBy(strays, ({ cluster }) => cluster.name.text).map((members): Row => {
        const { value, text, at } = members[0].cluster.name;
        const [label, description] = value === null ? ['Cluster', text] : [text, 'not managed here'];
        return {
          kind: 'cluster',
          key: text,
          label,
          description,
          at,
          children: rowsOfGroups(members),
        };
      }),
    ];
  }

  private group(group: ListedGroup): Row {
    const { facts, doubt, kind } = group;
    const rows = Object.entries(FACT_LABELS).map(([key, label]): Row => {
      const { text, at } = facts[key as keyof typeof facts];
      return { kind: 'fact', key, label, description: text, at, children: [] };
    });
    const { min, max } = facts.sizes.value ?? {};
    const gist = [
      doubt && 'may not exist',
      kind === 'self-managed-group' && 'self-managed',
      facts.instanceTypes.value?.join(', '),
      typeof min === 'number' &&
        typeof max === 'number' &&
        (min === max ? counted(min, 'node') : `${min} to ${max} nodes`),
    ];
    const caveat: Row[] = doubt
      ? [{ kind: 'remark', key: 'doubt', label: `Not certain: ${doubt}.`, children: [] }]
      : [];
    return this.instance('group', group, locationOf(group), gist.filter(Boolean).join(' · '), [...caveat, ...rows]);
  }

  private instance(
    kind: Row['kind'],
    { name, address }: { readonly name: string; readonly address: string },
    at: Location | undefined,
    gist?: string,
    rest: readonly Row[] = [],
  ): Row {
    const [change, findings] = [this.changes.get(address), this.findings.get(address) ?? []];
    const found = findings.map(({ finding }): Omit<Row, 'key'> => {
      const { message, rule, severity } = finding;
      return { kind: 'finding', label: message, description: rule, severity, at: locationOf(finding), children: [] };
    });
    return {
      kind,
      key: address,
      label: name,
      description: change ? consequenceOf(change, 'foretold') : gist,
      address,
      effect: change?.accepted ? undefined : change?.effect,
      severity: SEVERITIES.filter((level) => level !== 'info').find((level) =>
        found.some(({ severity }) => severity === level),
      ),
      at,
      children: [...(change ? changeRows(change) : []), ...numbered(found), ...rest],
    };
  }
}

/** The groups that a `count` makes have one name, so they get their numbers. */
function toldApart(rows: readonly Row[]): Row[] {
  const shared = new Set(groupBy(rows, ({ label }) => label).flatMap((alike) => (alike.length > 1 ? alike : [])));
  return rows.map((row) =>
    shared.has(row) ? { ...row, label: row.label + (row.address?.match(/\[\d+\]/g)?.join('') ?? '') } : row,
  );
}

function changeRows(change: Change): Row[] {
  const moved = change.previousAddress === null ? [] : [`Moved from ${change.previousAddress}.`];
  const remarks = [...moved, ...remarksOn(change)].map((label) => ({ kind: 'remark', label, children: [] }) as const);
  const children = numbered([...change.causes.map(causeRow), ...remarks]);
  const label = change.planned ? 'In the plan' : change.standing ? 'On every plan' : 'With this edit';
  return children.length > 0 ? [{ kind: 'change', key: '', label, effect: change.effect, children }] : [];
}

function causeRow(cause: ChangeCause): Omit<Row, 'key'> {
  const steps = (cause.steps ?? []).map(
    (step) => ({ kind: 'step', label: step.message, at: locationOf(step), children: [] }) as const,
  );
  const label = cause.explanation && !cause.origin ? cause.explanation : describeCause(cause);
  const description = cause.origin && cause.explanation;
  return { kind: 'cause', label, description, at: locationOf(cause), children: numbered(steps) };
}

/** Where a change is shown in the text. What is gone is shown on what takes its place, or where it stood. */
export function anchorOf({ declaration, successor, causes: [cause] }: Change): Location | undefined {
  return declaration ?? successor?.declaration ?? (cause && locationOf(cause));
}

function locationOf({ file, range }: Location): Location {
  return { file, range };
}

function numbered(rows: readonly Omit<Row, 'key'>[]): Row[] {
  return rows.map((row, at) => ({ ...row, key: String(at) }));
}

import { instanceKey, type InstanceId, type Location } from '../../analysis';
import { printableJson } from '../../text/printable';
import { problemsJson } from './check-json';
import { changeToJson, unseenToJson } from './diff-json';
import { noteToJson, type ListOutcome } from './outcome';

export function listJson(outcome: ListOutcome): string {
  const { inventories, report, sources, base, baselineProblems } = outcome;
  const effects = new Map(report.changes.map((change) => [instanceKey(change), change.effect]));
  const placed = ({ address, root, environment, file, range }: InstanceId & Location): object => {
    return { address, root: sources.relative(root), environment, file: sources.relative(file), range };
  };
  return printableJson({
    version: 1,
    base,
    groups: inventories
      .flatMap(({ groups }) => groups)
      .map((group) => ({
        kind: group.kind,
        name: group.name,
        ...placed(group),
        cluster: group.cluster.name.value,
        certain: group.doubt === undefined,
        reason: group.doubt,
        ...Object.fromEntries(Object.entries(group.facts).map(([name, { value }]) => [name, value])),
        effect: effects.get(instanceKey(group)) ?? null,
      })),
    clusters: inventories
      .flatMap(({ clusters }) => clusters)
      .map((cluster) => ({ name: cluster.name, ...placed(cluster), version: cluster.version.value })),
    changes: report.changes.map((change) => changeToJson(change, sources)),
    unseen: [
      ...inventories.flatMap(({ gaps }) => gaps).map((gap) => ({ ...noteToJson(gap, sources), reason: gap.reason })),
      ...report.unseen.map((edit) => unseenToJson(edit, sources)),
    ],
    ...problemsJson({ ...outcome, report: { ...report, notices: [...baselineProblems, ...report.notices] } }),
  });
}

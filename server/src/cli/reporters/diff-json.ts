import type { Change, Unseen } from '../../analysis';
import type { Sources } from '../sources';
import { printableJson } from '../../text/printable';
import { problemsJson } from './check-json';
import { type DiffOutcome, noteToJson } from './outcome';

export function diffJson(outcome: DiffOutcome): string {
  const { base, report, sources } = outcome;
  return printableJson({
    version: 1,
    base,
    plan: outcome.plan,
    states: report.states?.map((path) => sources.relative(path)),
    compared: report.compared,
    changes: report.changes.map((change) => changeToJson(change, sources)),
    unseen: report.unseen.map((edit) => unseenToJson(edit, sources)),
    assumptions: report.assumptions.map((note) => noteToJson(note, sources)),
    ...problemsJson(outcome),
  });
}

export function changeToJson(change: Change, sources: Sources): object {
  return {
    kind: change.kind,
    name: change.name,
    root: sources.relative(change.root),
    environment: change.environment,
    address: change.address,
    previousAddress: change.previousAddress,
    effect: change.effect,
    atLeast: change.atLeast,
    certain: change.certain,
    order: change.order,
    causes: change.causes.map(({ argument, before, after, file, range, origin, explanation, deleted }) => ({
      argument,
      before,
      after,
      file: sources.relative(file),
      range,
      origin,
      explanation,
      deleted: deleted && { ...deleted, file: sources.relative(deleted.file) },
    })),
    // It ends with the failure, for programs that read only this field.
    reason: [change.reason, change.failure?.message].filter(Boolean).join('; ') || undefined,
    failure: change.failure,
    standing: change.standing,
    accepted: change.accepted,
    planned: change.planned && {
      ...change.planned,
      remedies: change.planned.remedies.map((each) => ({ ...each, file: sources.relative(each.file) })),
    },
  };
}

export function unseenToJson(edit: Unseen, sources: Sources): object {
  return {
    ...noteToJson(edit, sources),
    reason: edit.reason,
    accepted: edit.accepted ?? false,
  };
}

import { printableJson } from '../terminal';
import { problemsJson } from './check-json';
import type { DiffOutcome } from './outcome';

export function diffJson(outcome: DiffOutcome): string {
  const { base, report, sources } = outcome;
  return printableJson({
    version: 1,
    base,
    changes: report.changes.map((change) => ({
      root: sources.relative(change.root),
      environment: change.environment,
      address: change.address,
      previousAddress: change.previousAddress,
      effect: change.effect,
      certain: change.certain,
      order: change.order,
      causes: change.causes.map(({ argument, before, after, file, range }) => ({
        argument,
        before,
        after,
        file: sources.relative(file),
        range,
      })),
      reason: change.reason,
      standing: change.standing,
      accepted: change.accepted,
    })),
    ...problemsJson(outcome),
  });
}

import type { Effect } from '../../analysis';
import { asLines, type Paint, printable, type Style } from '../terminal';
import { byHarm, contextOf, reasonOf, summaryOf, verdictOf } from './changes';
import type { DiffOutcome } from './outcome';
import { incompleteness, placeOf } from './text';

const STYLES: Readonly<Record<Effect, Style>> = {
  destroy: 'red',
  replace: 'red',
  roll: 'yellow',
  unknown: 'yellow',
  forget: 'cyan',
  update: 'cyan',
  create: 'green',
  none: 'dim',
};

export function diffText(outcome: DiffOutcome, paint: Paint): string {
  const changes = byHarm(outcome.report.changes).flatMap((change) => [
    `${paint('bold', printable(change.address))} ${paint(STYLES[change.effect], verdictOf(change))}` +
      contextOf(change, outcome, printable),
    ...change.causes.map((cause) => {
      const values =
        cause.before === null && cause.after === null
          ? ''
          : `: ${cause.before ?? '(not set)'} -> ${cause.after ?? '(not set)'}`;
      return `  ${paint('dim', printable(`${placeOf(cause, outcome.sources)}:`))} ${printable(cause.argument + values)}`;
    }),
    ...(change.reason ? [`  ${printable(reasonOf(change))}`] : []),
    '',
  ]);
  return asLines([...changes, summaryOf(outcome, printable), ...incompleteness(outcome)]);
}

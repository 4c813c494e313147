import { describe, expect, test } from 'vitest';
import type { ToolchainChoice } from '../../../tools/lab/toolchain';
import { canRun, useToolchain } from '../support/proof';
import { verdictsOn, type History, type Verdict } from './verdicts';

const LEAST_CERTAIN_SHARE = 0.9;

/** One test for each history, and then one for the figures of them all. */
export function compareEdits(choice: ToolchainChoice, suites: Readonly<Record<string, readonly History[]>>): void {
  const newSite = useToolchain(choice);
  const results = new Map<History, Verdict[]>();
  const runnable = (histories: readonly History[]) => histories.filter((history) => canRun(choice, history));

  describe.concurrent('predictions agree with the real plan', () => {
    for (const [suite, histories] of Object.entries(suites)) {
      for (const history of runnable(histories)) {
        test(`${suite}: ${history.title}`, async () => {
          const verdicts = await verdictsOn(newSite(history), history);
          results.set(history, verdicts);
          expect(verdicts).not.toEqual([]);
          expect(
            verdicts.filter(({ fault }) => fault),
            showRevisions(history),
          ).toEqual([]);
        });
      }
    }
  });

  test('nine verdicts in ten are certain', () => {
    const verdictsOf = (histories: readonly History[]) => histories.flatMap((history) => results.get(history) ?? []);
    for (const [suite, histories] of Object.entries(suites)) {
      const edits = runnable(histories).reduce((sum, each) => sum + (each.edits ?? 1) * (each.revisions.length - 1), 0);
      console.log(
        `${choice.program} with aws ${choice.awsMajor}, ${suite}: ${edits} edits, ${summarise(verdictsOf(histories))}`,
      );
    }
    const all = verdictsOf(Object.values(suites).flat());
    const doubtful = [...results].flatMap(([{ title }, verdicts]) =>
      verdicts.filter(({ certain }) => !certain).map(() => title),
    );
    expect(1 - doubtful.length / all.length, `in doubt:\n${doubtful.join('\n')}\n`).toBeGreaterThanOrEqual(
      LEAST_CERTAIN_SHARE,
    );
  });
}

function summarise(verdicts: readonly Verdict[]): string {
  const count = (test: (verdict: Verdict) => unknown) => verdicts.filter(test).length;
  const effects = [...new Set(verdicts.map(({ real }) => real.split(',')[0]!))].sort();
  const spread = effects.map((effect) => `${count(({ real }) => real.startsWith(effect))} ${effect}`).join(', ');
  return `${verdicts.length} verdicts, ${count(({ certain }) => certain)} certain, ${count(({ fault }) => fault)} wrong (real: ${spread})`;
}

function showRevisions({ revisions }: History): string {
  const show = (revision: History['revisions'][number]) =>
    typeof revision === 'string'
      ? revision
      : Object.entries(revision)
          .map(([path, text]) => `# ${path}\n${text}`)
          .join('\n');
  return revisions.map((revision, index) => `\n---- revision ${index + 1}\n${show(revision)}`).join('');
}

import { describe, expect, test } from 'vitest';
import type { ToolchainChoice } from '../../../tools/lab/toolchain';
import type { History } from '../differential/verdicts';
import { isCyclic, record } from '../explore/recording';
import { complaints, figures, replay, type Judged } from '../explore/replay';
import { useToolchain } from './proof';

/** One test for each history, and one that keeps a planner from passing them all by doubting everything. */
export function expectAgreement(
  choice: ToolchainChoice,
  histories: readonly History[],
  leastCertainShare: number,
): void {
  const newSite = useToolchain(choice);
  const judged: Judged[] = [];

  describe.concurrent('no verdict is wrong', () => {
    for (const history of histories) {
      test(history.title, async ({ skip }) => {
        const result = replay(await record(newSite(history), history));
        judged.push(result);
        skip(isCyclic(result), 'Terraform finds a cycle in the edit');
        expect(complaints(result)).toEqual([]);
        expect(result.verdicts).not.toEqual([]);
      });
    }
  });

  test('enough verdicts are certain', () => {
    console.log(figures(judged));
    const verdicts = judged.flatMap((each) => each.verdicts);
    expect(verdicts.filter(({ certain }) => certain).length / verdicts.length).toBeGreaterThanOrEqual(
      leastCertainShare,
    );
  });
}

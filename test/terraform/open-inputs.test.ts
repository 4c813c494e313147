// The other suites open a history's inputs after Terraform has run it. This shows that it would have planned the same.
import { describe, expect, test } from 'vitest';
import { withOpenInputs } from './agreement/open-inputs';
import { record, type RecordedHistory } from './agreement/recording';
import { composeEdits } from './composed/compose';
import { Dice } from './differential/dice';
import { useToolchain } from './support/proof';

const newSite = useToolchain({ program: 'terraform', awsMajor: 3 });

function effectsIn({ steps }: RecordedHistory) {
  return steps.flatMap(({ outcome }) => outcome.changes.map(({ address, effect }) => `${address}: ${effect}`));
}

describe.concurrent('inputs that stand for constants leave the plan as it is', () => {
  const dice = new Dice(1);
  for (const history of composeEdits(2, 30)) {
    const rewritten = { ...history, revisions: withOpenInputs(history.revisions as Record<string, string>[], dice) };
    test(history.title, async () => {
      const [plain, open] = await Promise.all([history, rewritten].map((each) => record(newSite(each), each)));
      expect([plain!.invalid, open!.invalid]).toEqual([undefined, undefined]);
      expect(effectsIn(open!)).toEqual(effectsIn(plain!));
    });
  }
});

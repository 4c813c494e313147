import { describe, expect, test } from 'vitest';
import type { ToolchainChoice } from '../../../tools/lab/toolchain';
import { canRun, useToolchain } from '../support/proof';
import { explanationsOf, faultsIn, figuresOfWhy, namedShare, type Explanation } from './explanations';
import { isCyclic, opened, record } from './recording';
import { complaints, figures, replay, type Judged } from './replay';
import type { History } from './verdicts';

interface Terms {
  /** Of all the verdicts together. It keeps a planner from passing by doubting everything. */
  readonly leastCertainShare: number;
  /** The same where Steadyplan has the state too. By default it is no lower. */
  readonly leastCertainShareWithState?: number;
  /** An edit in which Terraform finds a cycle is skipped, instead of failing its test. */
  readonly mayCycle?: boolean;
}

/** The topics in which an edited line is behind every change. Written histories also have causes outside the text. */
const GENERATED = ['generated', 'composed'];
const LEAST_NAMED_SHARE = 0.95;
const OPENING_SEED = 1;

/** One test for each history, and then one for the figures of them all. */
export function expectAgreement(
  choice: ToolchainChoice,
  historiesByTopic: Readonly<Record<string, readonly History[]>>,
  { leastCertainShare, leastCertainShareWithState = leastCertainShare, mayCycle = false }: Terms,
): void {
  const newSite = useToolchain(choice);
  const [judged, judgedWithState] = [new Map<History, Judged>(), new Map<History, Judged>()];
  const explanations: Explanation[] = [];

  describe.concurrent('no verdict is wrong', () => {
    for (const [topic, histories] of Object.entries(historiesByTopic)) {
      for (const history of histories.filter((each) => canRun(choice, each))) {
        test(`${topic}: ${history.title}`, async ({ skip }) => {
          const result = replay(await record(newSite(history), history));
          judged.set(history, result);
          skip(mayCycle && isCyclic(result), 'Terraform finds a cycle in the edit');
          const revisions = showRevisions(history);
          expect(result.invalid, revisions).toBeUndefined();
          expect(complaints(result), revisions).toEqual([]);
          expect(result.verdicts, revisions).not.toEqual([]);
          if (history.differsByRelease)
            expect(
              result.verdicts.filter(({ certain }) => certain),
              revisions,
            ).toEqual([]);
          const withState = replay(result, 'baseline and state');
          judgedWithState.set(history, withState);
          expect(complaints(withState), `with the state${revisions}`).toEqual([]);
          if (!GENERATED.includes(topic)) return;
          const withOpenInputs = opened(result, OPENING_SEED);
          for (const knowledge of ['baseline', 'baseline and state'] as const)
            expect(complaints(replay(withOpenInputs, knowledge)), `open inputs, ${knowledge}${revisions}`).toEqual([]);
          const explained = explanationsOf(result);
          explanations.push(...explained);
          expect(faultsIn(explained), revisions).toEqual([]);
        });
      }
    }
  });

  if (GENERATED.some((topic) => topic in historiesByTopic))
    test('why names the edited line', () => {
      console.log(figuresOfWhy(explanations));
      expect(namedShare(explanations), faultsIn(explanations, true).join('\n')).toBeGreaterThanOrEqual(
        LEAST_NAMED_SHARE,
      );
    });

  test.each([
    ['the baseline', judged, leastCertainShare],
    ['the state', judgedWithState, leastCertainShareWithState],
  ])('enough verdicts are certain with %s', (knowledge, byHistory, least) => {
    for (const [topic, histories] of Object.entries(historiesByTopic)) {
      const results = histories.flatMap((history) => byHistory.get(history) ?? []);
      console.log(`${choice.program} with aws ${choice.awsMajor}, ${topic}, with ${knowledge}\n${figures(results)}`);
    }
    const all = [...byHistory].flatMap(([{ differsByRelease }, { title, verdicts }]) =>
      differsByRelease ? [] : verdicts.map(({ certain }) => ({ title, certain })),
    );
    const doubtful = all.filter(({ certain }) => !certain).map(({ title }) => title);
    const certainShare = (all.length - doubtful.length) / all.length;
    expect(certainShare, `in doubt:\n${doubtful.join('\n')}\n`).toBeGreaterThanOrEqual(least);
  });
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

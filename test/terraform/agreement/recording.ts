// What Terraform did with some histories, as plain data that can be judged again without it.
import { Digest } from '../../../server/src/memo/digest';
import type { RealChange } from '../../../tools/lab/outcome';
import { Dice } from '../differential/dice';
import { withOpenInputs } from './open-inputs';
import { isGroupAddress, stepsOf, type History, type Step } from './verdicts';
import { collisions, type Site } from '../support/site';

export interface RecordedHistory {
  readonly title: string;
  readonly edits: number;
  readonly notes?: History['notes'];
  readonly steps: readonly Step[];
  /** Why Terraform did not get through it. It is then not judged. */
  readonly invalid?: string;
}

export async function record(site: Site, history: History): Promise<RecordedHistory> {
  const { title, notes, revisions, applyMayFail } = history;
  const edits = (history.edits ?? 1) * (revisions.length - 1);
  try {
    const steps = await stepsOf(site, history);
    const invalid = steps.map((step) => unexpectedFailure(step, applyMayFail)).find(Boolean);
    return { title, edits, notes, steps: steps.map(slimmed), invalid };
  } catch (error) {
    const [before, after] = revisions.map((revision) => site.write(revision).files);
    const outcome = { changes: [], failures: [] };
    return { title, edits, notes, steps: [{ before: before!, after: after!, outcome }], invalid: String(error) };
  }
}

/** The same with open inputs. They only stand for its constants, so what Terraform did still holds. */
export function opened(history: RecordedHistory, seed: number): RecordedHistory {
  // Dice of its own give a history the same inputs, whichever others are run with it.
  const dice = new Dice(new Digest().addText(`${seed} ${history.title}`).result!);
  const steps = history.steps.map((step) => {
    const [before, after] = withOpenInputs([step.before, step.after], dice);
    return { ...step, before: before!, after: after! };
  });
  return { ...history, steps };
}

/** Terraform cannot order some valid edits that mix create_before_destroy with destruction. Any other refusal is our bug. */
export const isCyclic = ({ invalid = '' }: RecordedHistory) =>
  /^The plan of the edit .*Cycle: .*\(destroy/.test(invalid);

/** A group's 409 is a result. After any other failure, a roll may not have been reached. */
function unexpectedFailure({ outcome }: Step, applyMayFail = false): string | undefined {
  const taken = collisions(outcome).filter(isGroupAddress);
  const failure = outcome.failures.find(
    ({ stage, address }) => !taken.includes(address) && !(applyMayFail && stage === 'apply'),
  );
  return failure && `The ${failure.stage} of the edit fails at ${failure.address || failure.file}: ${failure.message}`;
}

/** Of all the attributes, a verdict needs only the group's name. */
function slimmed(step: Step): Step {
  const nameOnly = (all: RealChange['before']) => all && { node_group_name: all.node_group_name, name: all.name };
  const changes = step.outcome.changes.map((each) => ({
    ...each,
    before: nameOnly(each.before),
    after: nameOnly(each.after),
  }));
  return { ...step, outcome: { ...step.outcome, changes } };
}

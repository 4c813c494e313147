// The GitHub Action. docs/github-action.md describes it.
import { UsageError } from '../cli/arguments';
import { EXIT, type ExitStatus } from '../cli/terminal';
import { GitError } from '../host/git/run';
import { code, prose } from '../text/markdown';
import { stackTraceOf } from '../text/printable';
import { findBaseline } from './baseline';
import { checkOut } from './checkout';
import { keepComment } from './comment';
import { readEvent, type RunEvent } from './event';
import { readInputs, type Inputs } from './inputs';
import { review, type Review } from './review';
import { addToSummary, annotate, log, setOutputs } from './runner';

const RESULTS = { [EXIT.clean]: 'passed', [EXIT.found]: 'failed', [EXIT.trouble]: 'incomplete' };

async function main(): Promise<ExitStatus> {
  const [inputs, event] = [readInputs(), readEvent()];
  if (event.isDeletion) {
    log('The push deletes a branch or a tag, so there is nothing to check.');
    return EXIT.clean;
  }
  // A failure goes to the comment too, where an earlier all-clear may stand.
  const { status, markdown, hasNews, outputs } = await reviewEvent(inputs, event).catch(failure);
  const report = `${markdown}\n${footerOf(inputs, event)}\n`;
  addToSummary(report);
  setOutputs(outputs);
  if (inputs.comment) setOutputs({ 'comment-url': await keepComment(inputs, event, report, hasNews) });
  return status;
}

async function reviewEvent(inputs: Inputs, event: RunEvent): Promise<Review> {
  const checkout = await checkOut(event, inputs.token);
  return review(inputs, checkout.folder, await findBaseline(checkout, event, inputs.base));
}

function failure(error: unknown): Review {
  const isExpected = error instanceof UsageError || error instanceof GitError;
  if (!isExpected) log(stackTraceOf(error));
  const cause = isExpected ? error.message : 'This is a bug in Steadyplan; please report it with the log.';
  const message = `Nothing was checked. ${cause}`;
  annotate('error', message);
  return { status: EXIT.trouble, markdown: `### Steadyplan\n\n${prose(message)}\n`, hasNews: true, outputs: {} };
}

function footerOf({ path, environment }: Inputs, { commit, pullRequest, runUrl }: RunEvent): string {
  const subject = [path !== '.' && code(path), environment && code(environment), pullRequest?.head ?? commit];
  return `From [this run](${runUrl}), for ${subject.filter(Boolean).join(', ')}.`;
}

void main()
  .catch((error: unknown) => {
    addToSummary(failure(error).markdown);
    return EXIT.trouble;
  })
  .then((status) => {
    setOutputs({ result: RESULTS[status] });
    process.exitCode = status;
  });

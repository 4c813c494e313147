import { withoutMergeBase } from '../host/git/revision';
import { GitError } from '../host/git/run';
import type { Checkout } from './checkout';
import type { NamedCommit, PullRequest, RunEvent } from './event';

export type EventBaseline =
  | ({ readonly kind: 'commit'; readonly isMergeBase: boolean } & NamedCommit)
  /** The event is no edit of anything, as with a repository's first push. */
  | { readonly kind: 'none' }
  /** There should be one. `reason` is a clause for the user. */
  | { readonly kind: 'lost'; readonly reason: string };

/** Finds the commit that an event's edits were made to, and fetches it. `wanted` is the input `base`. */
export async function findBaseline(checkout: Checkout, event: RunEvent, wanted?: string): Promise<EventBaseline> {
  const { pullRequest, before, branch, defaultBranch } = event;
  try {
    if (wanted !== undefined) return await named(checkout, wanted);
    if (pullRequest) return await ofPullRequest(checkout, pullRequest);
    if (before) return await at(checkout, before);
    // A tag on the default branch would be compared with itself, and so get an all-clear.
    if (branch === undefined || defaultBranch === undefined || branch === defaultBranch) return { kind: 'none' };
    return await named(checkout, `${defaultBranch}...`);
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    return { kind: 'lost', reason: error.message };
  }
}

export function isCommitId(text: string): boolean {
  return /^[0-9a-f]{40}(?:[0-9a-f]{24})?$/.test(withoutMergeBase(text));
}

async function ofPullRequest(checkout: Checkout, { merge, base }: PullRequest): Promise<EventBaseline> {
  // The payload's base commit may be older than the one that GitHub merged with.
  const commit = checkout.head === merge ? await checkout.firstParent() : undefined;
  if (commit) return at(checkout, { name: base.name, commit });
  if (base.commit) return whereItLeft(checkout, { name: base.name, commit: base.commit });
  throw new GitError('the event does not say where the pull request began');
}

async function named(checkout: Checkout, typed: string): Promise<EventBaseline> {
  const name = withoutMergeBase(typed);
  const commit = isCommitId(name) ? name : await checkout.tipOf(name);
  if (!commit) throw new GitError(`${JSON.stringify(name)} is no branch, tag or full commit id of this repository`);
  return (name === typed ? at : whereItLeft)(checkout, { name, commit });
}

async function at(checkout: Checkout, target: NamedCommit): Promise<EventBaseline> {
  await checkout.bring(target.commit);
  return { kind: 'commit', ...target, isMergeBase: false };
}

async function whereItLeft(checkout: Checkout, { name, commit: tip }: NamedCommit): Promise<EventBaseline> {
  const commit = await checkout.mergeBaseWith(tip);
  if (!commit) throw new GitError(`this commit shares no history with ${name}`);
  return { kind: 'commit', name, commit, isMergeBase: true };
}

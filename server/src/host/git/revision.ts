// Which repository a folder is in, and which commit to compare it with.
import { existsSync } from 'node:fs';
import { resolve } from '../../files/paths';
import { workingTreeAround } from '../../terraform/file-kinds';
import { git, gitAnswer, GitError } from './run';

export interface Revision {
  /** As the user gave it, or the one that we chose. */
  readonly ref: string;
  readonly commit: string;
  /** The commit is where HEAD branched from `ref`, not `ref` itself. */
  readonly isMergeBase: boolean;
  /** Why this is not the baseline that the user would expect. */
  readonly caveat?: string;
}

/** A glob below a folder. */
export interface WatchPattern {
  readonly folder: string;
  readonly glob: string;
}

const DEEPEN = 'this clone is shallow; run "git fetch --unshallow", or check out with "fetch-depth: 0"';

export function repositoryAround(folder: string): string | undefined {
  return workingTreeAround(folder, existsSync);
}

/** What a commit, checkout, reset, fetch or sparse checkout writes. A worktree has its own HEAD and shares the refs. */
export async function watchPatternsOf(repository: string): Promise<WatchPattern[]> {
  const folders = await git(repository, ['rev-parse', '--git-dir', '--git-common-dir']);
  const [own = '', shared = ''] = folders.toString().split('\n');
  return [
    { folder: resolve(repository, own), glob: '{HEAD,FETCH_HEAD,logs/HEAD,info/sparse-checkout}' },
    { folder: resolve(repository, shared), glob: '{packed-refs,shallow,refs/**,reftable/*}' },
  ];
}

/** A ref without the `...` or `...HEAD` that asks for the merge base with it. */
export function withoutMergeBase(ref: string): string {
  return ref.replace(/\.\.\.(?:HEAD)?$/, '');
}

/** `ref` names a commit, or as in `main...` the merge base with one. Rejects with GitError. */
export async function resolveRevision(repository: string, ref?: string): Promise<Revision> {
  if (ref === undefined) return defaultRevision(repository);
  const name = withoutMergeBase(ref);
  const tip = await commitOf(repository, name);
  if (!tip) {
    const hint = await hintForUnknown(repository, name);
    throw new GitError(`${JSON.stringify(name)} is not a commit, branch or tag in this repository${hint}`);
  }
  if (name === ref) return { ref, commit: tip, isMergeBase: false };
  const commit = await gitAnswer(repository, ['merge-base', 'HEAD', tip]);
  if (!commit) throw new GitError(await whyNoMergeBase(repository, name));
  return { ref: name, commit, isMergeBase: true };
}

const REF_KINDS = { heads: 'branch', remotes: 'remote branch', tags: 'tag' } as const;
const MAX_REFS = 200;

/** The branches and tags, the latest first within each kind. Rejects with GitError. */
export async function namedRevisions(
  repository: string,
): Promise<{ name: string; kind: (typeof REF_KINDS)[keyof typeof REF_KINDS]; age: string }[]> {
  const options = [
    '--sort=-creatordate',
    `--count=${MAX_REFS}`,
    '--format=%(refname:short)%00%(symref)%00%(creatordate:relative)',
  ];
  const lists = Object.entries(REF_KINDS).map(async ([folder, kind]) => {
    const lines = (await git(repository, ['for-each-ref', ...options, `refs/${folder}`])).toString().split('\n');
    const records = lines.map((line) => line.split('\0'));
    return records.flatMap(([name, target, age = '']) => (name && !target ? { name, kind, age } : []));
  });
  return (await Promise.all(lists)).flat();
}

async function defaultRevision(repository: string): Promise<Revision> {
  const [head, branch] = await Promise.all([commitOf(repository, 'HEAD'), remoteDefaultBranch(repository)]);
  if (!head) throw new GitError('this repository has no commits yet');
  const atHead = { ref: 'HEAD', commit: head, isMergeBase: false };
  if (!branch) {
    const remedy = await howToGetDefaultBranch(repository);
    if (!remedy) return atHead;
    return {
      ...atHead,
      caveat: `the remote's default branch is not known, so only uncommitted edits are compared: ${remedy}`,
    };
  }
  const commit = await gitAnswer(repository, ['merge-base', head, `refs/remotes/${branch}`]);
  if (commit) return { ref: branch, commit, isMergeBase: true };
  return {
    ...atHead,
    caveat: `only uncommitted edits are compared, since ${await whyNoMergeBase(repository, branch)}`,
  };
}

export async function commitOf(repository: string, ref: string): Promise<string | undefined> {
  // No ref starts with a dash, so this keeps every one from being read as an option. A caret would negate it.
  if (/^[-^]|^$|\0/.test(ref)) return undefined;
  const commit = await gitAnswer(repository, ['rev-parse', '--verify', '--quiet', `${ref}^{commit}`]);
  return commit && /^[0-9a-f]+$/.test(commit) ? commit : undefined;
}

/** Only `git clone` records the default branch; a pipeline's checkout leaves us to try the usual names. */
async function remoteDefaultBranch(repository: string): Promise<string | undefined> {
  const names = ['HEAD', 'main', 'master', 'trunk', 'develop'];
  const patterns = names.map((name) => `refs/remotes/*/${name}`);
  const format = '--format=%(refname:lstrip=2) %(symref:lstrip=2)';
  const listed = (await git(repository, ['for-each-ref', format, ...patterns])).toString().split('\n');
  const refs = listed.filter(Boolean).map((line) => line.split(' '));
  const ofOrigin = refs.filter(([name]) => name?.startsWith('origin/'));
  const candidates = ofOrigin.length > 0 ? ofOrigin : refs;
  const [name, target] = names.flatMap((wanted) => candidates.filter(([ref]) => ref?.endsWith(`/${wanted}`)))[0] ?? [];
  return target || name;
}

/** Undefined where nothing has come from a remote, so that HEAD is all there is to compare with. */
async function howToGetDefaultBranch(repository: string): Promise<string | undefined> {
  if (await isShallow(repository)) return DEEPEN;
  const [remotes, fetched, branch] = await Promise.all([
    gitAnswer(repository, ['remote']),
    gitAnswer(repository, ['for-each-ref', '--count=1', 'refs/remotes']),
    gitAnswer(repository, ['symbolic-ref', '--quiet', 'HEAD']),
  ]);
  // A pipeline may fetch one commit and no branch.
  if (!fetched && !(remotes && !branch)) return undefined;
  const names = remotes ? remotes.split('\n') : [];
  const remote = names.includes('origin') ? 'origin' : (names[0] ?? 'origin');
  return `name it with --base BRANCH... or steadyplan.baseline.ref, or fetch it and run "git remote set-head ${remote} --auto"`;
}

/** A pipeline's checkout has the other branches only as the remote's, or not at all. */
async function hintForUnknown(repository: string, name: string): Promise<string> {
  if (await commitOf(repository, `refs/remotes/origin/${name}`)) return `, but "origin/${name}" is`;
  return (await isShallow(repository)) ? `: ${DEEPEN}` : '';
}

async function whyNoMergeBase(repository: string, ref: string): Promise<string> {
  return `HEAD has no merge base with ${ref}${(await isShallow(repository)) ? `: ${DEEPEN}` : ''}`;
}

export async function isShallow(repository: string): Promise<boolean> {
  return (await gitAnswer(repository, ['rev-parse', '--is-shallow-repository'])) === 'true';
}

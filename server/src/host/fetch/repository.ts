// One commit of a repository, by the user's own git. Nothing is checked out, so no hook or filter has a part in it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { GitLocation } from '../../terraform/module-location';
import { git, gitAnswer, GitError } from '../git/run';
import { readObjects } from '../git/snapshot';
import { entriesOfCommit } from '../git/tree';
import { FetchError } from './fetch-error';
import { PackageBuilder, type PackageFiles } from './package-files';

export interface FetchedCommit {
  readonly files: PackageFiles;
  readonly commit: string;
  readonly canMove: boolean;
}

const TIMEOUT_SECONDS = 600;
/** Git takes `NAME::…` and unknown schemes for programs to run, and ssh takes a leading hyphen for an option. */
const PLAIN_URL = /^(?:(?:https?|ssh|git):\/\/(?!-|%2d)(?![^/]*@(?:-|%2d))|file:\/\/|\/|[a-z]:[/\\])[^\p{Cc}]+$/iu;
/** One name: neither an option nor a refspec. */
const PLAIN_REF = /^[\p{L}\p{N}_@][^\s\p{Cc}:*?[\\^~]*$/u;
const COMMIT = /^[\da-f]{4,64}$/i;
/** A tag such as `v1` or `stable` is meant to be moved. */
const RELEASE_TAG = /\d+\.\d+\.\d+/;

/** `scratch` is an empty folder. */
export async function fetchCommit(location: GitLocation, scratch: string, signal: AbortSignal): Promise<FetchedCommit> {
  const { url, ref = 'HEAD' } = location;
  if (!PLAIN_URL.test(url)) throw new FetchError('its address is not an https, http, ssh, git or file URL');
  if (!PLAIN_REF.test(ref)) throw new FetchError(`${JSON.stringify(ref)} is not the name of a branch, tag or commit`);
  await git(scratch, ['init', '--quiet', '--template=']);
  const fetch = (options: readonly string[], ...refs: string[]): Promise<Buffer> =>
    git(scratch, ['fetch', '--quiet', '--no-tags', '--no-recurse-submodules', ...options, '--', url, ...refs], '', {
      signal,
      timeoutSeconds: TIMEOUT_SECONDS,
    });
  // Terraform checks the ref out of a clone, where a branch has this name too.
  const name = ref.replace(/^origin\//, '');
  let revision = 'FETCH_HEAD';
  try {
    await fetch(['--depth=1'], name);
  } catch (error) {
    if (!(error instanceof GitError) || signal.aborted) throw error;
    const isRefused = /find remote ref|not our ref|unadvertised object|shallow/.test(error.message);
    if (isRefused && COMMIT.test(name)) {
      // No server knows a commit by a short id, and some not by the whole.
      await fetch([], '+refs/heads/*:refs/remotes/origin/*', '+refs/tags/*:refs/tags/*');
      revision = name;
    } else if (/shallow/.test(error.message)) await fetch([], name);
    else throw isRefused ? noSuchRef(ref) : error;
  }
  const commit = await gitAnswer(scratch, ['rev-parse', '--quiet', '--verify', `${revision}^{commit}`]);
  if (commit === undefined) throw noSuchRef(ref);
  const isTag = /^\w+\t[^\t]*\ttag '/.test(readFileSync(join(scratch, '.git', 'FETCH_HEAD'), 'utf8'));
  const isFixed = commit.startsWith(name.toLowerCase()) || (isTag && RELEASE_TAG.test(name));
  return { files: await filesOf(scratch, commit), commit, canMove: !isFixed };
}

function noSuchRef(ref: string): FetchError {
  return new FetchError(`the repository has no branch, tag or commit ${JSON.stringify(ref)}`);
}

async function filesOf(repository: string, commit: string): Promise<PackageFiles> {
  const builder = new PackageBuilder();
  const blobs = (await entriesOfCommit(repository, commit, true)).filter(({ kind }) => kind !== 'submodule');
  for (const { size } of blobs) builder.reserve(size);
  const contents = await readObjects(repository, [...new Set(blobs.map(({ id }) => id))]);
  for (const { kind, id, path } of blobs) {
    const content = contents.get(id);
    if (!content) throw new FetchError(`git did not get the content of ${JSON.stringify(path)}`);
    if (kind === 'link') builder.addLink(path, content.toString());
    else builder.addFile(path, content);
  }
  return builder.build();
}

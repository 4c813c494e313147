// Rewrites files so that each is at every moment either all old or all new.
import {
  accessSync,
  closeSync,
  constants,
  fchmodSync,
  fchownSync,
  fsyncSync,
  openSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { BYTE_ORDER_MARK } from '../text/byte-order-mark';
import { hasByteOrderMark } from './decode';
import { describeSystemError, codeOf } from './system-errors';

export interface Replacement {
  readonly path: string;
  /** The text that the new one was made from, without any byte order mark. */
  readonly before: string;
  readonly after: string;
}

/** The message names the cause, such as "it is read-only". */
export class UnwritableFile extends Error {
  constructor(
    readonly path: string,
    cause: string,
  ) {
    super(cause);
  }
}

interface Staged {
  readonly path: string;
  /** With links resolved, so that the rename replaces the file and not a link to it. */
  readonly target: string;
  readonly original: Buffer;
  readonly draft: string;
}

/** Terraform skips names that start with a dot. The first number is the writer's process id. */
const DRAFT_NAME = /^\.steadyplan-(\d+)-\d+\.tmp$/;
export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const WRITE_BITS = 0o222;
let draftCount = 0;

/** Why `replaceFiles` would refuse a file; undefined if it would not. */
export function whyUnwritable(path: string): string | undefined {
  try {
    const stats = statSync(path);
    // Root may write anything, and a rename ignores the file's own mode; the user's intent still stands.
    if ((stats.mode & WRITE_BITS) === 0) return 'it is read-only';
    if (stats.nlink > 1) return 'it has other hard links, which would keep the old text';
    accessSync(path, constants.W_OK);
    accessSync(dirname(realpathSync(path)), constants.W_OK);
    return undefined;
  } catch (error) {
    return describeSystemError(error);
  }
}

/** Replaces all of the files or none, keeping byte order marks, modes, owners and links. Throws UnwritableFile. */
export function replaceFiles(replacements: readonly Replacement[]): void {
  const staged: Staged[] = [];
  const replaced: Staged[] = [];
  try {
    for (const replacement of inSafeOrder(replacements)) staged.push(about(replacement.path, () => stage(replacement)));
    for (const file of staged) about(file.path, () => refuseIfChanged(file));
    for (const file of staged) {
      about(file.path, () => renameSync(file.draft, file.target));
      replaced.push(file);
    }
  } catch (error) {
    for (const { draft } of staged) rmSync(draft, { force: true });
    for (const { target, original } of replaced) renameSync(writeDraft(target, original), target);
    throw error;
  }
}

/** Runs synchronous work to its end even if the process is told to stop meanwhile, and stops afterwards. */
export async function withoutInterruption<T>(work: () => T): Promise<T> {
  let received: NodeJS.Signals | undefined;
  const remember = (signal: NodeJS.Signals): unknown => (received = signal);
  for (const signal of STOP_SIGNALS) process.on(signal, remember);
  try {
    return work();
  } finally {
    // Signals arrive in the event loop's poll phase, which the second turn is sure to have passed.
    for (let turn = 0; turn < 2; turn++) await new Promise(setImmediate);
    for (const signal of STOP_SIGNALS) process.off(signal, remember);
    if (received) process.kill(process.pid, received);
  }
}

/** No system renames several files at once. If the power goes between two, declarations should outlast their uses. */
function inSafeOrder(replacements: readonly Replacement[]): Replacement[] {
  const declarations = (text: string): number => text.match(/^(?:resource|data|variable|output)\b/gm)?.length ?? 0;
  const gain = ({ before, after }: Replacement): number => declarations(after) - declarations(before);
  return replacements.toSorted((a, b) => gain(b) - gain(a));
}

function about<T>(path: string, step: () => T): T {
  try {
    return step();
  } catch (error) {
    throw new UnwritableFile(path, describeSystemError(error));
  }
}

function stage({ path, before, after }: Replacement): Staged {
  const refusal = whyUnwritable(path);
  if (refusal) throw new Error(refusal);
  const target = realpathSync(path);
  const mark = hasByteOrderMark(readFileSync(target)) ? BYTE_ORDER_MARK : '';
  const encode = (text: string): Buffer => Buffer.from(mark + text);
  removeAbandonedDrafts(dirname(target));
  return { path, target, original: encode(before), draft: writeDraft(target, encode(after)) };
}

function refuseIfChanged({ target, original }: Staged): void {
  if (!readFileSync(target).equals(original)) throw new Error('it changed after it was analysed');
}

function writeDraft(target: string, bytes: Buffer): string {
  const stats = statSync(target);
  const draft = join(dirname(target), `.steadyplan-${process.pid}-${draftCount++}.tmp`);
  const descriptor = openSync(draft, 'wx', 0o600);
  try {
    writeFileSync(descriptor, bytes);
    keepOwner(descriptor, stats);
    fchmodSync(descriptor, stats.mode);
    fsyncSync(descriptor);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  } finally {
    closeSync(descriptor);
  }
  return draft;
}

/** Only root can give a file away, but a member of its group can keep the group. */
function keepOwner(descriptor: number, { uid, gid }: Stats): void {
  for (const owner of [uid, -1]) {
    try {
      return fchownSync(descriptor, owner, gid);
    } catch {
      continue;
    }
  }
}

function removeAbandonedDrafts(folder: string): void {
  for (const name of readdirSync(folder)) {
    const writer = DRAFT_NAME.exec(name)?.[1];
    if (writer && !isRunning(Number(writer))) rmSync(join(folder, name), { force: true });
  }
}

function isRunning(pid: number): boolean {
  try {
    // Signal 0 only asks.
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

// HashiCorp's own parser, as a second opinion on a text. The worker starts on first use and never holds the process open.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { formatOf } from '../syntax/parse';
import { syntaxErrorsIn, type ReferenceSyntaxError } from './hcl2json-errors';

export type { ReferenceSyntaxError };

const TIME_LIMIT_MS = 20_000;

let worker: Worker | undefined;
/** The worker gets one text at a time, so a text that kills it takes no other with it. */
let queue: Promise<unknown> = Promise.resolve();

/**
 * Empty when the text is valid. Undefined when the parser cannot answer: the file is JSON, or the parser died or ran
 * out of time, in which case the next call starts another.
 */
export async function checkSyntax(
  path: string,
  text: string,
  timeLimitMs = TIME_LIMIT_MS,
): Promise<ReferenceSyntaxError[] | undefined> {
  if (formatOf(path) === 'json') return undefined;
  const answer = queue.then(() => ask(text, timeLimitMs)).catch(() => undefined);
  queue = answer;
  const complaint = await answer;
  return complaint === undefined ? undefined : syntaxErrorsIn(complaint, text);
}

/** Frees the parser's memory once the checks already asked for are done. */
export async function closeSyntaxChecker(): Promise<void> {
  await queue;
  await stopWorker();
}

function ask(text: string, timeLimitMs: number): Promise<string | undefined> {
  const asked = (worker ??= startWorker());
  return new Promise((resolve) => {
    const settle = (complaint: string | undefined): void => {
      clearTimeout(timer);
      asked.off('message', settle).off('exit', giveUp).unref();
      resolve(complaint);
    };
    const giveUp = (): void => {
      void stopWorker();
      settle(undefined);
    };
    const timer = setTimeout(giveUp, timeLimitMs);
    asked.on('message', settle).on('exit', giveUp).postMessage(text);
  });
}

function startWorker(): Worker {
  const bundled = join(__dirname, 'hcl2json', 'lib', 'worker.js');
  const source = join(__dirname, 'hcl2json-worker.ts');
  const started = existsSync(source)
    ? new Worker(source, { execArgv: ['--require', createRequire(source).resolve('tsx/cjs')] })
    : new Worker(bundled, { execArgv: [] });
  // An "exit" follows each "error", which would be thrown in this thread if nothing listened.
  started.on('error', () => undefined);
  started.on('exit', () => {
    if (worker === started) worker = undefined;
  });
  return started;
}

async function stopWorker(): Promise<void> {
  const stopped = worker;
  worker = undefined;
  await stopped?.terminate();
}

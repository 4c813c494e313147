import { moduleCacheFolder, NO_CACHE_FOLDER } from '../../host/cache-folder';
import { fetchModules, isMissed, type FetchResult } from '../../host/fetch';
import { STOP_SIGNALS } from '../../host/replace-files';
import { printable } from '../../text/printable';
import { counted } from '../../text/words';
import { parseArguments, UsageError } from '../arguments';
import { gitBaseline } from '../baseline';
import { Selection } from '../selection';
import { EXIT, type ExitStatus, type Terminal } from '../terminal';

const OPTIONS = { base: 'value', env: 'value', 'var-file': 'values' } as const;

export async function fetch(args: readonly string[], terminal: Terminal): Promise<ExitStatus> {
  const { options, operands } = parseArguments(args, OPTIONS);
  if (operands.length > 1) throw new UsageError('fetch takes one PATH.');
  const cache = moduleCacheFolder();
  if (cache === undefined) throw new UsageError(NO_CACHE_FOLDER);
  const warn = (message: string): void => terminal.err(`${printable(message)}\n`);

  const selection = new Selection({ ...options, operands, cwd: terminal.cwd });
  const { analysis, sources, targets } = selection;
  for (const { file, message } of targets.problems) warn(`${sources.relative(file)}: ${message}`);
  if (targets.problems.length > 0) return EXIT.trouble;
  await selection.compareWith(gitBaseline(sources, options.base), 'if-asked');
  const { baselineProblems, baselineNotes } = selection;
  for (const note of [...baselineProblems, ...baselineNotes])
    warn(note.file === sources.cwd ? note.message : `${sources.relative(note.file)}: ${note.message}`);

  const stop = new AbortController();
  const results = await abortingOnSignal(stop, () =>
    fetchModules({
      cache,
      signal: stop.signal,
      modules() {
        analysis.invalidate(cache);
        return selection.settled(() => selection.roots.flatMap((root) => analysis.remoteCallsOf(root)));
      },
      onResult(result) {
        if (isMissed(result)) warn(result.message);
        else terminal.out(`${printable(result.message)}\n`);
      },
    }),
  );
  if (stop.signal.aborted) warn('The fetch was interrupted. What it had finished is kept.');
  else terminal.out(`${printable(summaryOf(results, selection.roots.length, cache))}\n`);
  const hasFailed = stop.signal.aborted || baselineProblems.length > 0 || results.some(({ kind }) => kind === 'failed');
  return hasFailed ? EXIT.trouble : EXIT.clean;
}

/** The first signal ends the work in good order; the same again ends the process. */
async function abortingOnSignal<T>(stop: AbortController, work: () => Promise<T>): Promise<T> {
  const abort = (): void => stop.abort();
  for (const signal of STOP_SIGNALS) process.once(signal, abort);
  try {
    return await work();
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, abort);
  }
}

function summaryOf(results: readonly FetchResult[], roots: number, cache: string): string {
  if (results.length === 0) return `Nothing to fetch for ${counted(roots, 'root module')}.`;
  const held = results.filter((result) => !isMissed(result)).length;
  return `${held} of ${counted(results.length, 'module')} up to date in ${cache}.`;
}

import { stackTraceOf } from '../text/printable';

export interface Log {
  info(message: string): void;
  error(message: string): void;
}

/** Runs one piece of work, so that a bug in it costs that piece and not the server. */
export function attempt<T>(log: Log, what: string, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    log.error(`${what} failed: ${stackTraceOf(error)}`);
    return undefined;
  }
}

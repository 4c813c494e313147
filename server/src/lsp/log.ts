export interface Log {
  info(message: string): void;
  error(message: string): void;
}

export function describeError(error: unknown): string {
  return error instanceof Error ? (error.stack ?? error.message) : String(error);
}

/** Runs one piece of work, so that a bug in it costs that piece and not the server. */
export function attempt<T>(log: Log, what: string, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    log.error(`${what} failed: ${describeError(error)}`);
    return undefined;
  }
}

import type { SyntaxProblem } from './tree';

/** Unwinds the parser to whoever can recover. It is no Error because a stack trace would cost more than the parse. */
export class Failure {
  readonly problem: SyntaxProblem;

  constructor(message: string, start: number, end: number) {
    this.problem = { message, start, end };
  }
}

/** What `parse` returns, or the failure that stopped it. */
export function attempt<T>(parse: () => T): T | Failure {
  try {
    return parse();
  } catch (thrown) {
    if (thrown instanceof Failure) return thrown;
    throw thrown;
  }
}

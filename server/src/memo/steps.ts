/** Work that yields wherever it may be paused or abandoned. */
export type Steps<T> = Generator<void, T>;

/** Runs pausable work to its end. */
export function finish<T>(steps: Steps<T>): T {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

import { setTimeout as sleep } from 'node:timers/promises';
import type { Steps } from '../analysis';

/** How long work runs before it lets a message in. */
export const SLICE_MS = 4;
/** The library takes several turns of the event loop to read or write a message; this pause lets it finish. */
export const TURN_MS = 1;

/** Takes steps for some time. Undefined if they have not come to their end. */
export function runSlice<T>(steps: Iterator<unknown, T>, timeMs: number): { readonly value: T } | undefined {
  const until = performance.now() + timeMs;
  do {
    const step = steps.next();
    if (step.done) return step;
  } while (performance.now() < until);
  return undefined;
}

/** Takes steps with room for other messages in between. Undefined if it was told to give up. */
export async function runInSlices<T>(steps: Steps<T>, shouldGiveUp: () => boolean): Promise<T | undefined> {
  while (!shouldGiveUp()) {
    const end = runSlice(steps, SLICE_MS);
    if (end) return end.value;
    await sleep(TURN_MS);
  }
  return undefined;
}

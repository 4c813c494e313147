const GRAVITY: Readonly<Record<string, number>> = { none: 0, update: 1, roll: 2, replace: 3, destroy: 3 };

/** Creating and forgetting are outside the order: each is at least itself, and more than nothing. */
export function isAtLeast(effect: string, bound: string): boolean {
  // What is destroyed leaves the state too.
  if (effect === 'destroy' && bound === 'forget') return true;
  return effect === bound || bound === 'none' || (GRAVITY[effect] ?? -1) >= (GRAVITY[bound] ?? Infinity);
}

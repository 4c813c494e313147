import type { Node } from '../syntax/tree';
import type { Context } from '../expressions/context';

/** A piece of text together with the scope it was evaluated in. */
export interface Site {
  readonly context: Context;
  readonly node: Node;
}

export type Step =
  | 'written' // a literal, tuple or object constructor
  | 'computed' // an operator, function, template or `for` made a new value
  | 'selected' // an index, conditional or function picked an existing value
  | 'reference' // `var.x`, `local.x`, `each`, a resource's name
  | 'entry' // `key = value` in an object constructor
  | 'local'
  | 'default' // a variable's default
  | 'var-file'
  | 'input' // an argument of a module call
  | 'variable'
  | 'output'
  | 'argument'; // an argument of a resource

/** How a value came to be. It places a finding, explains it, and tells a fix what to edit. */
export interface Trace {
  readonly step: Step;
  readonly site: Site | undefined;
  /** The same value one step earlier. The chain ends where the value was written or computed. */
  readonly previous: Trace | undefined;
  /** What else made or picked the value. A collection's trace does not include its members'. */
  readonly influences: readonly Trace[];
  /** The `Mark` bits of this step and of everything before it. */
  readonly marks: number;
}

export const Mark = {
  sensitive: 1,
  /** Rests on the default of a root module's variable, which a run may override. */
  rootDefault: 2,
} as const;

const NONE: readonly Trace[] = [];

export const NO_TRACE: Trace = { step: 'computed', site: undefined, previous: undefined, influences: NONE, marks: 0 };

export function trace(step: Step, site: Site | undefined, previous?: Trace, influences = NONE, marks = 0): Trace {
  let all = marks | (previous?.marks ?? 0);
  for (const influence of influences) all |= influence.marks;
  return { step, site, previous, influences, marks: all };
}

/** The steps that the value passed through unchanged, from its last use back to where it was written. */
export function pathOf(last: Trace): Trace[] {
  const steps: Trace[] = [];
  for (let step: Trace | undefined = last; step; step = step.previous) steps.push(step);
  return steps;
}

/** Every step that had a part in the value, each once. */
export function ancestryOf(last: Trace): Set<Trace> {
  const seen = new Set([last]);
  for (const step of seen) {
    if (step.previous) seen.add(step.previous);
    for (const influence of step.influences) seen.add(influence);
  }
  return seen;
}

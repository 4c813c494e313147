import type { Node, SourceFile } from '../syntax/tree';
import type { Address } from '../terraform/address';
import { anyOf, type UnknownIf } from './unknown-if';
import type { Value } from './value';

/** A piece of text in one instance of its module. It holds no evaluation. */
export interface Site {
  readonly file: SourceFile;
  readonly node: Node;
  readonly module: Address;
  readonly bindings: Binding | undefined;
}

/** A name bound by `for`, `dynamic`, `count` or `for_each`. */
export interface Binding {
  readonly name: string;
  readonly value: Value;
  readonly outer: Binding | undefined;
}

export type Step =
  | 'written' // a literal, tuple or object constructor
  | 'computed' // an operator, function, template or `for` made a new value
  | 'selected' // an index, conditional or function picked an existing value
  | 'redacted' // it was declared sensitive
  | 'lent' // a conditional's other branch was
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
  /** When the value as a whole is unknown in a plan. A collection's members have conditions of their own. */
  readonly unknownIf: UnknownIf;
}

export const Mark = {
  /** It was a secret at some point, so it is never printed. */
  sensitive: 1,
  /** Rests on the default of a root module's variable, which a run may override. */
  rootDefault: 2,
  /** Terraform's own mark on a secret, which `nonsensitive` takes off. */
  redacted: 4,
  /** A state has this very value, so the inputs in sight are those that it was applied with. */
  borneOut: 8,
  /** A state has this where the unedited text has another, and its provider may take the two for one. */
  mayBeRespelled: 16,
  /** `redacted` from Terraform 1.10 on, where a conditional's result has the marks of both branches. */
  redactedByBranch: 32,
} as const;

export const SECRET = Mark.sensitive | Mark.redacted;
/** Terraform's mark, in any of its releases. */
export const REDACTIONS = Mark.redacted | Mark.redactedByBranch;

const NONE: readonly Trace[] = [];

export const NO_TRACE: Trace = {
  step: 'computed',
  site: undefined,
  previous: undefined,
  influences: NONE,
  marks: 0,
  unknownIf: undefined,
};

export function trace(step: Step, site: Site | undefined, previous?: Trace, influences = NONE, marks = 0): Trace {
  let all = marks | (previous?.marks ?? 0);
  let unknownIf = previous?.unknownIf;
  let isMixed = false;
  for (const influence of influences) {
    all |= influence.marks;
    unknownIf ??= influence.unknownIf;
    isMixed ||= influence.unknownIf !== undefined && influence.unknownIf !== unknownIf;
  }
  if (isMixed) unknownIf = anyOf([unknownIf, ...influences.map((influence) => influence.unknownIf)]);
  return { step, site, previous, influences, marks: all, unknownIf };
}

/** The same trace, for where Terraform's unknowns spread otherwise than to everything that they have a part in. */
export function unknownOnlyIf(old: Trace, unknownIf: UnknownIf): Trace {
  const { step, site, previous, influences, marks } = old;
  return old.unknownIf === unknownIf ? old : { step, site, previous, influences, marks, unknownIf };
}

/** The same trace, with one more way to be unknown. */
export function alsoUnknownIf(old: Trace, condition: UnknownIf): Trace {
  return condition ? unknownOnlyIf(old, anyOf([old.unknownIf, condition])) : old;
}

/** The steps that the value passed through unchanged, from its last use back to where it was written. */
export function pathOf(last: Trace): Trace[] {
  const steps: Trace[] = [];
  for (let step: Trace | undefined = last; step; step = step.previous) steps.push(step);
  return steps;
}

/** Every step that had a part in the value, each once. `follows` can leave out some of a step's influences. */
export function ancestryOf(last: Trace | readonly Trace[], follows?: (step: Trace) => readonly Trace[]): Set<Trace> {
  const seen = new Set('step' in last ? [last] : last);
  for (const step of seen) {
    if (step.previous) seen.add(step.previous);
    for (const influence of follows ? follows(step) : step.influences) seen.add(influence);
  }
  return seen;
}

/** The marks that a value passes on even where it has no say in the result. */
export function secrecyIn({ marks }: Trace): number {
  return marks & (SECRET | REDACTIONS);
}

/** Without Terraform's mark. We still do not show the value. */
export function unredacted(origin: Trace): Trace {
  return { ...origin, marks: origin.marks & ~REDACTIONS };
}

import type { Remark } from '../instances/places';
import type { Alteration } from '../plan/alterations';
import type { ResourceChange } from '../plan/change';
import type { Planner } from '../plan/planner';
import type { Effect } from '../plan/verdict';
import type { Comparison } from '../pools/comparison';
import type { Configuration } from '../pools/configuration';
import { type Certainty } from '../pools/evidence';
import type { NodeGroup } from '../pools/node-group';
import type { GroupCheck } from '../pools/quiet-checks';
import { extended, type Fix } from '../rewrite/fix';
import type { Node } from '../syntax/tree';
import type { Address } from '../terraform/address';
import type { Declared } from '../terraform/declarations';
import type { Place } from '../terraform/problem';
import type { NameFault, Original } from './common/edits/copies';

/** Gravest first. */
export const SEVERITIES = ['error', 'warning', 'info'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** Those that a merged finding is about, ready for a sentence: `"a"`, `"a" and "b"`, or `"a", "b" and 3 more`. */
export interface Subject {
  readonly names: string;
  readonly plural: boolean;
}

/** What a rule found for one instance. Those of one rule at one place are merged into one finding. */
export interface Occurrence<Detail = unknown> extends Certainty {
  /** Its address, and its name in messages. A NodeGroup will do. */
  readonly about: { readonly address: Address; readonly label: string };
  /** In the user's own text. */
  readonly at: Place;
  readonly severity: Severity;
  /** The gravest occurrence words the finding, for all those that would be worded alike. */
  readonly message: (subject: Subject) => string;
  /** From the finding to the node group. */
  readonly related: readonly Remark[];
  /** For an `edit-*` rule, what an acceptance is tied to. The first tells it from the instance's other occurrences. */
  readonly alterations?: () => readonly Alteration[];
  /** Whatever the rule's fixes need. */
  readonly detail: Detail;
}

export interface RuleContext {
  readonly configuration: Configuration;
  /** Against the baseline, when there is one. */
  readonly comparison: Comparison | undefined;
}

export interface FixContext {
  /** How many findings of a rule the fixes are wanted for. */
  countOf(rule: string): number;
  /** Every root and environment that reads a file. An edit there has to be right for all of them. */
  configurationsUsing(path: string): readonly Configuration[];
}

/** What a fix that answers an edit has to achieve for one instance, against the same baseline. */
export interface Trial {
  /** The one that found the fault. */
  readonly planner: Planner;
  readonly address: Address;
  /** The edited text that has a say in the outcome. No other fix that touches it is tried at the same time. */
  readonly restsOn: readonly Declared<Node>[];
  /** Undefined if the fixed text has no such instance. */
  isPassedBy(change: ResourceChange | undefined): boolean;
}

/** A fix that fails one of its trials gives way to its fallback, or else is dropped. */
export interface ProposedFix extends Fix {
  readonly trials?: readonly Trial[];
  /** Only with trials. */
  readonly copies?: Copies;
}

/** What a fix that copies groups is held to. */
export interface Copies {
  /** It has to make one copy of each. */
  readonly of: readonly Original[];
  /** Text of the baseline's or the present files whose value it writes elsewhere. None of it may be a secret. */
  readonly quotes: readonly Declared<Node>[];
  /** The same fix with other names for the copies. */
  readonly renamedFor: (fault: NameFault) => ProposedFix | undefined;
}

/** Something in a plan that has its cause in the text, edit or no edit. `standing` is a change that every plan shows. */
export type Symptom = 'standing' | 'deferred-read' | 'new-random' | 'name-taken' | 'refusal' | 'resize';

export interface Rule<Detail = unknown> {
  readonly id: string;
  /** One sentence, for lists of rules. */
  readonly summary: string;
  /** A plan that has one of these is explained by the rule's findings on the same group. */
  readonly explains?: readonly Symptom[];
  /** For an `edit-*` rule: the effects that it reports, and on what. A real plan's go under the same rule. */
  readonly reports?: { readonly of: 'pool' | 'cluster'; readonly effects: readonly Effect[] };
  /** For an `edit-*` rule whose effect a real plan may have too. */
  readonly severityOf?: (certain: boolean) => Severity;
  /** The released rule that reported the same, and whose suppression comments therefore count for this one too. */
  readonly formerly?: string;
  /**
   * It runs on every keystroke, so whatever only fixes need belongs in `fixes`, and what concerns one group goes
   * through `inEachGroup`. It gives undefined wherever it may be paused.
   */
  check(context: RuleContext): Iterable<Occurrence<Detail> | undefined>;
  /** For one finding, given its occurrences in every root and environment, gravest first. Best fix first. */
  fixes?(occurrences: readonly Occurrence<Detail>[], context: FixContext): readonly ProposedFix[];
  /** A bulk fix then has no need to work them out. */
  readonly fixesAreManual?: boolean;
  /** Rewrites on offer at an offset of a file, with or without a finding. */
  refactorings?(path: string, offset: number, context: FixContext): readonly Fix[];
}

/** What a check finds in each group, with a pause after each. A group that no edit has touched is passed over. */
export function* inEachGroup<T>(groups: readonly NodeGroup[], check: GroupCheck<T>): Generator<T | undefined> {
  for (const { checks } of groups) {
    if (checks.has(check)) continue;
    yield* checks.run(check);
    yield;
  }
}

export function withTrials(fix: Fix | undefined, trials: readonly Trial[], copies?: Copies): ProposedFix | undefined {
  return fix && extended<ProposedFix>(fix, { trials, copies });
}

/** These run only against a baseline. */
export function isEditRule(id: string): boolean {
  return id.startsWith('edit-');
}

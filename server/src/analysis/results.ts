// What the analysis hands to the editor and the command line: plain data, with absolute paths.
import type { Effect } from '../plan/verdict';
import type { PoolKind } from '../pools/pool-kind';
import type { Severity } from '../rules/rule';
import type { Range } from '../syntax/positions';
import type { Compared } from '../text/coverage';

export type { Compared };

export type { Effect, Severity };

export interface Location {
  readonly file: string;
  readonly range: Range;
}

export interface Note extends Location {
  readonly message: string;
}

export interface InstanceId {
  /** The root module's folder. */
  readonly root: string;
  readonly environment: string | null;
  /** As Terraform prints it; `[*]` stands for a key that cannot be known. */
  readonly address: string;
}

export interface Finding extends Note {
  readonly rule: string;
  readonly severity: Severity;
  readonly certain: boolean;
  readonly instances: readonly InstanceId[];
  /** They lead from the finding to the node group. */
  readonly related: readonly Note[];
}

/** Input that could not be read, parsed or followed. Everything else is still analysed. */
export interface InputProblem extends Note {
  /** `internal` is a bug of ours; `message` then holds the stack. */
  readonly kind: 'syntax' | 'unreadable' | 'configuration' | 'module' | 'limit' | 'internal';
}

export interface ChangeCause extends Location {
  readonly argument: string;
  /** What this cause would do by itself. */
  readonly effect: Effect;
  /** As HCL, or "(sensitive)"; null where the argument is not set. */
  readonly before: string | null;
  readonly after: string | null;
  /** Only for a real plan. With `unexplained`, the place is merely the declaration or the call. */
  readonly origin?: CauseOrigin;
  /** A sentence on how the place leads to the argument, where that is more than its being written there. */
  readonly explanation?: string;
  /** The stops on that way, in order. They quote no value. */
  readonly steps?: readonly Note[];
  /** Where the baseline has the text whose deletion is the edit. */
  readonly deleted?: Location;
}

/** What starts a change of a real plan. docs/plans.md has each. */
export type CauseOrigin =
  'edit' | 'text' | 'standing' | 'variable' | 'answer' | 'drift' | 'tainted' | 'requested' | 'deposed' | 'unexplained';

/** A rule's finding that has a part in a change of a real plan. */
export interface Remedy extends Location {
  readonly rule: string;
  /** The title of its best fix. */
  readonly fix: string | null;
}

/** What a real plan says of a change, and what it hides. */
export interface Planned {
  /** In Terraform's own words, such as `["delete", "create"]`. */
  readonly actions: readonly string[];
  /** The apply does not settle it, so the next plan has a change again. */
  readonly returns: boolean;
  /** Sentences. */
  readonly notes: readonly string[];
  readonly remedies: readonly Remedy[];
}

export interface Change extends InstanceId {
  readonly kind: PoolKind['id'] | 'cluster' | 'resource';
  /** What its owner calls it. */
  readonly name: string;
  readonly previousAddress: string | null;
  readonly effect: Effect;
  /** The gravest effect that is certain, where `effect` is not. */
  readonly atLeast?: Effect;
  /** Only where the plan or the apply fails. */
  readonly failure?: { readonly certain: boolean; readonly message: string };
  readonly certain: boolean;
  /** Only with `replace`. */
  readonly order?: 'create-first' | 'destroy-first';
  readonly causes: readonly ChangeCause[];
  /** Why the verdict is not certain, or what else is to be said of it. */
  readonly reason?: string;
  /** Every plan has this effect, with or without the edit. */
  readonly standing: boolean;
  /** A suppression comment accepts this change: one that is new since the baseline, unless the change is standing. */
  readonly accepted: boolean;
  /** A comment that accepts it has the digest of these very causes. */
  readonly isTied?: boolean;
  /** The resource's header or the module entry, or for a unit the edited value; absent when it is no longer in the text. */
  readonly declaration?: Location;
  /** For a group that is destroyed: the one that is created in its place, as after a rename. */
  readonly successor?: { readonly name: string; readonly address: string; readonly declaration: Location };
  /** Only for a real plan. */
  readonly planned?: Planned;
}

/** Why an edit lies outside every comparison. */
export type UnreadReason =
  'file-not-read' | 'workspace-variable' | 'root-gone' | 'state-shared' | 'environment-gone' | 'environment-changed';

/** An edit that may reach a node group or Karpenter's nodes, and was not followed. The message says how to let us see it. */
export interface Unseen extends Note {
  readonly reason:
    | 'module-not-followed'
    | 'input-not-described'
    | 'release-not-known'
    | 'baseline-incomplete'
    | 'karpenter-not-compared'
    | UnreadReason;
  /** A suppression comment that is new since the baseline accepts it. */
  readonly accepted?: boolean;
}

export interface Report {
  readonly findings: readonly Finding[];
  readonly problems: readonly InputProblem[];
  /** What the analysis does not know, such as a module release newer than its data. These fail no run. */
  readonly notices: readonly Note[];
  /** Against the baseline; empty without one. */
  readonly changes: readonly Change[];
  readonly unseen: readonly Unseen[];
  /** What the comparison takes for granted, each said once. */
  readonly assumptions: readonly Note[];
  readonly compared: Compared;
  /** The state files that were compared with. */
  readonly states?: readonly string[];
  /** Only in the report of one root that has a cluster or may have groups. Each counts once for each environment. */
  readonly holds?: { readonly groups: number };
}

export const NO_REPORT: Report = {
  findings: [],
  problems: [],
  notices: [],
  changes: [],
  unseen: [],
  assumptions: [],
  compared: { roots: 0, environments: 0, groups: 0 },
};

/** A real plan, put on the text; or why it cannot be, as sentences. */
export type PlanExplanation =
  | { readonly kind: 'explained'; readonly root: string; readonly environment: string | null; readonly report: Report }
  | { readonly kind: 'refused'; readonly message: string };

export interface Hover {
  readonly range: Range;
  /** Users' text in it is escaped. */
  readonly markdown: string;
}

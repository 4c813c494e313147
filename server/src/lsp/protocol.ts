// What the server and an editor say to each other beyond the Language Server Protocol. docs/editor.md describes it.
// The client bundles this file, so it imports types only.
import type { Location } from 'vscode-languageserver';
import type { Row } from '../analysis';
import type { Compared } from '../text/coverage';

export interface InitializationOptions {
  /** False in Restricted Mode, where git is never run and nothing is fetched. True by default. */
  readonly trusted?: boolean;
  /** The client answers `steadyplan/ask`, so fixes that need an answer can be offered. */
  readonly asks?: boolean;
  /** The client reports the syntax errors of an open `.steadyplan.json` itself. */
  readonly checksJson?: boolean;
  /** The client has the command `steadyplan.showChanges`, which code lenses then run. */
  readonly showsChanges?: boolean;
  /** The client shows the groups, and wants `steadyplan/groupsChanged`. */
  readonly showsGroups?: boolean;
}

/** Notification to the client, with a `Status`. */
export const STATUS = 'steadyplan/status';
/** Request to the server, with `ChangesParams`; it answers with `ListedChange[]`. */
export const CHANGES = 'steadyplan/changes';
/** Request to the server; it answers with `UnseenEdit[]`. */
export const UNSEEN = 'steadyplan/unseen';
/** Request to the client, with `AskParams`; it answers with a string, or null to give up. */
export const ASK = 'steadyplan/ask';
/** Notification to the server, with `UnsavedParams`. */
export const UNSAVED = 'steadyplan/unsaved';

/** Request to the server, with a document's `uri` or none; it answers with `RootChoice[]`. */
export const ROOTS = 'steadyplan/roots';
/** Request to the server, with `StateParams`; it answers with a `RecordAnswer`. */
export const USE_STATE = 'steadyplan/useState';
/** Request to the server, with `PlanParams`; it answers with a `RecordAnswer`. */
export const EXPLAIN_PLAN = 'steadyplan/explainPlan';
/** Request to the server. */
export const CLEAR_RECORDS = 'steadyplan/clearRecords';

/** Request to the server, with `GroupsParams`; it answers with `GroupRow[]`, or null if the files keep changing. */
export const GROUPS = 'steadyplan/groups';
/** Notification to the client: `steadyplan/groups` may have another answer. */
export const GROUPS_CHANGED = 'steadyplan/groupsChanged';
/** Request to the server, with a root's `uri`; it answers with a `SettingsFile`. */
export const SETTINGS_FILE_OF = 'steadyplan/settingsFile';
/** Request to the server, with `RevisionsParams`; it answers with `Revisions`. */
export const REVISIONS = 'steadyplan/revisions';

export const SHOW_CHANGES_COMMAND = 'steadyplan.showChanges';

/** The server's command that fetches remote modules, with a `FetchArgument`. */
export const FETCH_COMMAND = 'steadyplan.fetchModules';

export interface FetchArgument {
  /** A file of the roots to fetch for, or a root's folder. */
  readonly uri: string;
}

export interface Status {
  readonly processId: number;
  /**
   * It is `running` again while a later check takes long, and the rest is then out of date. After `cancelled`, only
   * the modules of open files are checked.
   */
  readonly scan: 'running' | 'done' | 'cancelled';
  readonly roots: number;
  /** Each counts once for each environment. */
  readonly groups: number;
  /** Root modules whose analysis met a bug of ours. The log has the details. */
  readonly failures: number;
  readonly baselines: readonly ShownBaseline[];
  /** The names of the state files that are compared with. */
  readonly states?: readonly string[];
  /** The plan that was explained. Once outdated by an edit, it is no longer shown. */
  readonly plan?: { readonly name: string; readonly isOutdated: boolean };
  /** Worst first. */
  readonly changes: readonly ChangeCount[];
  readonly compared: Compared;
  /** How many edits may reach a group and were not compared. */
  readonly unseen: number;
  /** How many of those a comment accepts, if any. */
  readonly unseenAccepted?: number;
}

export interface ChangeCount {
  readonly effect: ListedEffect;
  readonly certain: boolean;
  readonly instances: number;
  /** Only for clusters that are replaced or destroyed, which are counted apart. */
  readonly kind?: 'cluster';
  /** Only for those that a comment accepts, which are counted apart too. */
  readonly accepted?: true;
}

export type ShownBaseline =
  | { readonly ref: string; readonly commit: string; readonly caveat?: string }
  /** `lost` is the revision that the settings name, where they name one. */
  | { readonly unavailable: string; readonly lost?: string };

export type ListedEffect = 'destroy' | 'replace' | 'roll' | 'unknown' | 'forget' | 'create' | 'update';

export interface ChangesParams {
  /** Only the changes of what is declared here. */
  readonly declaration?: Location;
}

export interface ListedChange {
  /** What its owner calls it. */
  readonly name: string;
  readonly address: string;
  /** The root module's folder, as a URI. */
  readonly root: string;
  readonly environment: string | null;
  readonly effect: ListedEffect;
  /** Such as "replaces: instance_types". */
  readonly summary: string;
  /** The order of a replacement, a doubt or a failure; may be empty. */
  readonly detail: string;
  readonly declaration?: Location;
  readonly causes: readonly { readonly text: string; readonly location: Location }[];
}

export interface GroupsParams {
  /** A root's folder, as a URI. Without it, the answer has a row for each root, and nothing below those. */
  readonly root?: string | undefined;
}

export interface GroupRow extends Omit<Row, 'at' | 'children'> {
  /** The root module's folder, as a URI. */
  readonly root?: string | undefined;
  /** Only where there is a file to open. */
  readonly location?: Location | undefined;
  readonly children: readonly GroupRow[];
}

export interface SettingsFile {
  readonly uri: string;
  /** What `steadyplan init` would write, where there is no such file yet. */
  readonly text?: string;
}

export interface RevisionsParams {
  /** A workspace folder. Without it, all that is checked. */
  readonly folder?: string | undefined;
  /** A baseline to try. Nothing is listed then. */
  readonly ref?: string | undefined;
}

export interface Revisions {
  /** The latest first. */
  readonly refs: readonly NamedRevision[];
  /** Why there are none, or why `ref` is no baseline, as a clause. */
  readonly refusal?: string;
}

export interface NamedRevision {
  readonly name: string;
  readonly kind: 'branch' | 'remote branch' | 'tag';
  /** Such as "3 days ago". */
  readonly age: string;
}

export interface RootChoice {
  /** The root module's folder, as a URI. */
  readonly root: string;
  readonly environment: string | null;
}

export interface StateParams extends RootChoice {
  readonly uri: string;
}

export interface PlanParams {
  readonly uri: string;
  /** A file of the root that the plan is likeliest to be of. */
  readonly document?: string | undefined;
}

export interface RecordAnswer {
  /** Why the file is not used. */
  readonly refusal?: string | undefined;
}

export interface UnsavedParams {
  /** Every document that has unsaved edits. */
  readonly uris: readonly string[];
}

export interface UnseenEdit {
  readonly location: Location;
  /** False for a folder, and for a file that is deleted. */
  readonly canOpen: boolean;
  readonly reason: string;
  readonly message: string;
  readonly accepted: boolean;
}

export interface AskParams {
  readonly title: string;
  readonly prompt: string;
  /** A regular expression that the whole answer must match. */
  readonly pattern: string;
  /** The pattern in words, such as "a whole number". */
  readonly expected?: string;
}

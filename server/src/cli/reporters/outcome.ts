import type {
  BulkFix,
  ComparedScope,
  Finding,
  Fix,
  InstanceId,
  Inventory,
  Note,
  Report,
  Secrets,
} from '../../analysis';
import type { BaseDescription } from '../baseline';
import type { Sources } from '../sources';

/** What every reporter is given. */
export interface CommandOutcome {
  readonly report: Report;
  readonly sources: Sources;
  readonly secrets: Secrets;
  readonly rootCount: number;
  /** Those of them that `--only-changed` leaves out. */
  readonly skippedRoots: number;
  /** Where PATH is a file: the changes of its roots that do not lie in it. */
  readonly changesLeftOut: number;
}

export interface CheckOutcome extends CommandOutcome {
  /** With `--base`. */
  readonly hasBase: boolean;
  fixesFor(finding: Finding): readonly Fix[];
  /** With `--fix`: what was written, or with `--dry-run` what would be. */
  readonly fixing?: { readonly applied: BulkFix['applied']; readonly patch?: string };
}

export interface DiffOutcome extends CommandOutcome {
  readonly base: BaseDescription;
  readonly scope: ComparedScope;
  /** For `why`, with paths as they are printed. `root` is null where the plan could not be explained. */
  readonly plan?: { readonly file: string; readonly root: string | null; readonly environment: string | null };
}

export interface ListOutcome extends DiffOutcome {
  readonly inventories: readonly Inventory[];
  /** Why some roots have no baseline, where none was asked for. */
  readonly baselineProblems: readonly Note[];
}

/** The JSON form of a message about a place. */
export function noteToJson({ file, range, message }: Note, sources: Sources): Note {
  return { file: sources.relative(file), range, message };
}

export function instancesToJson({ instances }: Finding, sources: Sources): InstanceId[] {
  return instances.map(({ root, environment, address }) => ({ root: sources.relative(root), environment, address }));
}

/** With a baseline or a state. */
export function isCompared({ hasBase, report }: CheckOutcome): boolean {
  return hasBase || report.states !== undefined;
}

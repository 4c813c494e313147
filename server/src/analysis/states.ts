// Which state a root is compared with in an environment, and what to say about that.
import { UnreadableFile } from '../files/file-source';
import { basename, dirname } from '../files/paths';
import type { Evaluation } from '../instances/evaluation';
import { Moves } from '../plan/moves';
import { addressIn, blockAt, rootModuleOf } from '../project/module-tree';
import type { Environment } from '../project/root';
import type { ProviderFacts } from '../providers/facts';
import { RecordError } from '../recorded/document';
import { readState, type RecordedInstance, type Snapshot } from '../recorded/snapshot';
import { Address, UNIT_CALL } from '../terraform/address';
import { obtain } from '../text/caching';
import { counted } from '../text/words';
import { problemWith } from './locations';
import type { Note, Report } from './results';
import type { AnalysisOptions } from './service';

export interface StateUse {
  /** Undefined if it cannot be used. */
  readonly snapshot?: Snapshot;
  readonly report: Partial<Pick<Report, 'problems' | 'notices' | 'assumptions' | 'states'>>;
}

/** Reads each state once, and keeps what `readState` leaves of it until its file changes. */
export class States {
  private readonly read = new Map<string, Snapshot | string>();

  constructor(
    private readonly options: AnalysisOptions,
    private readonly facts: ProviderFacts,
  ) {}

  pathFor(root: string, environment: Environment): string | undefined {
    return this.options.stateOf?.(root, environment.name) ?? environment.state;
  }

  invalidate(path: string): void {
    this.read.delete(path);
  }

  /** Undefined where none is named. `earlier` is the baseline. */
  useFor(evaluation: Evaluation, earlier: Evaluation | undefined): StateUse | undefined {
    const { project, environment } = evaluation;
    const path = this.pathFor(project.root.id, environment);
    if (path === undefined || !this.options.readRecord) return undefined;
    const note = (message: string): Note => ({ file: path, range: problemWith(path, message).range, message });
    // The settings are shared, and not everyone has pulled the state.
    if (path === environment.state && !project.loader.namesIn(dirname(path), 'file').includes(basename(path)))
      return { report: { notices: [note('This state file does not exist, so no state is used.')] } };
    const snapshot = this.snapshotAt(path);
    const refuse = (why: string): StateUse => ({
      report: { problems: [problemWith(path, `This state is not used. ${why}`)] },
    });
    if (typeof snapshot === 'string') return refuse(snapshot);
    const managed = [...snapshot.values()].flatMap(({ address }) => (address.last?.mode === 'managed' ? address : []));
    if (
      managed.length > 0 &&
      ![evaluation, earlier].some((side) => side && managed.some((address) => isDeclared(address, side)))
    )
      return refuse(
        `It belongs to another root: ${basename(project.root.id)} declares none of its ${counted(managed.length, 'resource')}.`,
      );
    const { name } = environment;
    const message =
      `This state, of ${counted(managed.length, 'resource')}, is taken as what exists${name === null ? '' : ` in ${name}`}. ` +
      'Data sources are taken to answer as before, and no run to override a default that the state bears out.';
    return { snapshot, report: { assumptions: [note(message)], states: [path] } };
  }

  recordOf({ project, environment }: Evaluation, address: Address): RecordedInstance | undefined {
    const snapshot = this.read.get(this.pathFor(project.root.id, environment) ?? '');
    return typeof snapshot === 'object' ? snapshot.get(address.text) : undefined;
  }

  /** Or why it cannot be used. */
  private snapshotAt(path: string): Snapshot | string {
    return obtain(this.read, path, () => {
      try {
        return readState(this.options.readRecord?.(path) ?? '', this.facts);
      } catch (error) {
        if (error instanceof UnreadableFile) return error.sentence;
        if (error instanceof RecordError) return error.message;
        throw error;
      }
    });
  }
}

/** The text has its block, or the call of a module in which we cannot see every block. */
function isDeclared(recorded: Address, { project }: Evaluation): boolean {
  const { tree } = project;
  const moves = Moves.of(project);
  const address = moves.destination(addressIn(tree, recorded));
  const [first] = recorded.segments;
  const { children, unfollowed } = rootModuleOf(tree);
  const isOpaque =
    first?.mode === 'module' && (unfollowed.has(first.name) || children.get(first.name)?.description !== undefined);
  return isOpaque || unfollowed.has(UNIT_CALL.name) || !!(blockAt(tree, address) ?? moves.removalsOf(address)[0]);
}

// The state and the plan that the user has picked in the editor. They last until cleared, and are stored nowhere.
import { paths, UnreadableFile, type Analysis, type PlanExplanation, type Report } from '../analysis';
import { readRecordFile } from '../host/records';
import type { PlanParams, RecordAnswer, RootChoice, StateParams, Status } from './protocol';
import type { Session } from './session';

const PATIENCE_MS = 60_000;
const ONLY_ON_DISK = 'Only a file on disk can be read.';

export interface PickedState {
  readonly path: string;
  readonly root: string;
  readonly environment: string | null;
}

export interface ExplainedPlan {
  readonly path: string;
  readonly root: string;
  /** Undefined once the root's text has changed, as the plan is then no longer that text's. */
  report: Report | undefined;
}

export class Records {
  state: PickedState | undefined;
  plan: ExplainedPlan | undefined;

  /** What is shown for a root in place of the prediction. */
  reportOf(root: string): Report | undefined {
    return this.plan?.root === root ? this.plan.report : undefined;
  }

  describe(reports: readonly Report[]): Pick<Status, 'states' | 'plan'> {
    const states = reports.flatMap((report) => report.states ?? []).map((path) => paths.basename(path));
    const plan = this.plan && { name: paths.basename(this.plan.path), isOutdated: !this.plan.report };
    return { ...(states.length > 0 && { states }), ...(plan && { plan }) };
  }

  stateOf(root: string, environment: string | null): string | undefined {
    const { state } = this;
    return state?.root === root && state.environment === environment ? state.path : undefined;
  }
}

/** Each root and environment of a document, or failing that of the workspace. */
export async function listRoots(session: Session, params: { uri?: string } | undefined): Promise<RootChoice[]> {
  const { checker, uris } = session;
  await checker.whenFresh(undefined, PATIENCE_MS);
  const { analysis, reports } = checker;
  const own = rootsOfDocument(session, params?.uri);
  return (own.length > 0 ? own : reports.roots.sort()).flatMap((root) =>
    environmentNamesOf(analysis, root).map((environment) => ({ root: uris.uriOf(root), environment })),
  );
}

function environmentNamesOf(analysis: Analysis, root: string): (string | null)[] {
  const names = analysis.environmentsOf(root).map(({ name }) => name);
  return names.length > 0 ? names : [null];
}

/** A state that cannot be used is not kept. */
export async function useState(session: Session, params: StateParams): Promise<RecordAnswer> {
  const { checker, records, uris } = session;
  const [path, root] = [uris.pathOf(params.uri), uris.pathOfFolder(params.root)];
  if (path === undefined || root === undefined) return { refusal: ONLY_ON_DISK };
  const earlier = records.state;
  const pick = (state: PickedState | undefined): void => {
    records.state = state;
    for (const each of [root, earlier?.root]) if (each !== undefined) checker.rootChanged(each);
  };
  checker.fileChanged(path);
  pick({ path, root, environment: params.environment });
  await checker.whenFresh(undefined, PATIENCE_MS);
  const problem = checker.reports.of(root)?.problems.find(({ file }) => file === path);
  if (problem) pick(earlier);
  return { refusal: problem?.message };
}

/** The plan finds its own root: among those of the active document, or else among all. */
export async function answerPlanRequest(session: Session, params: PlanParams): Promise<RecordAnswer> {
  const { checker, records, uris } = session;
  const path = uris.pathOf(params.uri);
  if (path === undefined) return { refusal: ONLY_ON_DISK };
  await checker.whenFresh(undefined, PATIENCE_MS);
  const explanation = explanationOf(path, checker.analysis, rootsOfDocument(session, params.document));
  if (explanation.kind === 'refused') return { refusal: `${paths.basename(path)}: ${explanation.message}` };
  const { root, report } = explanation;
  for (const each of [root, records.plan?.root]) if (each !== undefined) checker.rootChanged(each);
  records.plan = { path, root, report };
  return {};
}

function explanationOf(path: string, analysis: Analysis, likely: readonly string[]): PlanExplanation {
  try {
    const text = readRecordFile(path);
    const first = likely.length > 0 ? analysis.explainPlan(text, likely) : undefined;
    return first?.kind === 'explained' ? first : analysis.explainPlan(text);
  } catch (error) {
    if (error instanceof UnreadableFile) return { kind: 'refused', message: error.sentence };
    throw error;
  }
}

/** A file has really changed, and was not just opened or closed. */
export function outdatePlan({ checker, records: { plan }, connection }: Session, path: string): void {
  if (!plan?.report || !checker.analysis.rootsOf(path).includes(plan.root)) return;
  plan.report = undefined;
  checker.rootChanged(plan.root);
  connection.window.showInformationMessage(
    'Steadyplan: the text has changed since the plan, so the findings are predictions again.',
  );
}

export function clearRecords({ checker, records }: Session): void {
  for (const each of [records.state, records.plan]) if (each) checker.rootChanged(each.root);
  [records.state, records.plan] = [undefined, undefined];
}

function rootsOfDocument({ checker, uris }: Session, uri: string | undefined): readonly string[] {
  const path = uri === undefined ? undefined : uris.pathOf(uri);
  return path === undefined ? [] : checker.analysis.rootsOf(path);
}

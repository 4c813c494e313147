// The rows of the Node Groups view. A root's groups are worked out only when its row is unfolded.
import type { CancellationToken } from 'vscode-languageserver';
import {
  byHarm,
  gapRows,
  NO_REPORT,
  outlineOf,
  paths,
  rowSummaryOf,
  SETTINGS_FILE,
  settingsFileFor,
  settingsText,
  type Row,
} from '../analysis';
import { obtain } from '../text/caching';
import type { GroupRow, GroupsParams, SettingsFile } from './protocol';
import type { Session } from './session';

export async function groupRows(
  session: Session,
  params: GroupsParams | undefined,
  token?: CancellationToken,
): Promise<GroupRow[] | null> {
  const { checker, uris } = session;
  if (params?.root === undefined) return rootRows(session);
  const root = uris.pathOfFolder(params.root);
  if (root === undefined || !checker.reports.of(root)) return [];
  const isWanted = (): boolean => !token?.isCancellationRequested;
  const inventory = await checker.perform((analysis) => analysis.inventoryOf(root), isWanted);
  if (!inventory) return null;
  return located(session, outlineOf(inventory, checker.reports.of(root) ?? NO_REPORT), params.root);
}

/** Most roots of a large repository have nothing to do with groups, and are left out. */
function rootRows(session: Session): GroupRow[] {
  const { checker, uris } = session;
  const roots = checker.reports.roots.sort().flatMap((root): GroupRow | [] => {
    const { holds, changes, unseen, problems } = checker.reports.of(root) ?? NO_REPORT;
    const isUnreadable = problems.some(({ kind }) => kind === 'syntax' || kind === 'unreadable');
    if (!holds && changes.length + unseen.length === 0 && !isUnreadable) return [];
    const [uri, folder] = [uris.uriOf(root), uris.folderOf(root)];
    // Only the folder's name tells two workspace folders apart.
    const top =
      folder === undefined
        ? paths.dirname(root)
        : root === folder || uris.folders.length > 1
          ? paths.dirname(folder)
          : folder;
    const label = paths.relative(top, root);
    return {
      kind: 'root',
      key: uri,
      root: uri,
      label,
      ...rowSummaryOf(holds?.groups ?? 0, byHarm(changes)),
      children: [],
    };
  });
  const [first] = uris.folders;
  return [
    ...withoutCommonStart(roots),
    ...located(session, gapRows([], checker.reports.beyond ?? NO_REPORT), first && uris.uriOf(first)),
  ];
}

/** A side bar is narrow, and cuts a path off at its end, which is what tells roots apart. */
function withoutCommonStart(roots: readonly GroupRow[]): GroupRow[] {
  const folders = roots.map(({ label }) => label.split('/'));
  const isCommon = (at: number): boolean =>
    folders.every((each) => at < each.length - 1 && each[at] === folders[0]?.[at]);
  let start = 0;
  while (folders.length > 0 && isCommon(start)) start++;
  return roots.map((row, at) => ({ ...row, label: folders[at]?.slice(start).join('/') ?? row.label }));
}

function located({ buffers, coordinates }: Session, rows: readonly Row[], root: string | undefined): GroupRow[] {
  const openable = new Map<string, boolean>();
  const convert = ({ at, children, ...row }: Row): GroupRow => ({
    ...row,
    root: row.mend && root,
    location: at && obtain(openable, at.file, () => buffers.canRead(at.file)) ? coordinates.location(at) : undefined,
    children: children.map(convert),
  });
  return rows.map(convert);
}

/** The file whose settings a root has, or else a first one for its workspace folder. */
export function settingsFileOf({ buffers, checker, uris }: Session, params: { uri: string }): SettingsFile | null {
  const root = uris.pathOfFolder(params.uri);
  if (root === undefined) return null;
  const existing = settingsFileFor(root, (path) => buffers.canRead(path));
  if (existing !== undefined) return { uri: uris.uriOf(existing) };
  const folder = uris.folderOf(root) ?? root;
  const roots = checker.reports.roots.sort().filter((each) => paths.isInside(folder, each));
  const found = roots.map((each) => ({ root: each, environments: checker.analysis.environmentsOf(each) }));
  return { uri: uris.uriOf(paths.child(folder, SETTINGS_FILE)), text: settingsText(folder, found) };
}

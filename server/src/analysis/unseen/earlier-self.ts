import type { FileSource } from '../../files/file-source';
import { relative } from '../../files/paths';
import type { Memories } from '../../instances/evaluation';
import { mayHoldGroups } from '../../pools/group-inputs';
import { formsIn } from '../../project/module-tree';
import type { Environment } from '../../project/root';
import type { BaselineModels } from '../baseline-models';
import { locate } from '../locations';
import type { Unseen } from '../results';
import type { RootModel } from '../root-model';
import type { Settings } from '../settings-file';
import { SettingsFinder } from '../settings-finder';
import { backendOf } from './backend';

/** What a root is compared with. */
export interface EarlierSelf {
  /** Undefined for a root that is new. */
  readonly model: RootModel | undefined;
  readonly movedFrom: string | undefined;
  /** The folders that decide whether it has moved. */
  readonly sharingState: readonly string[];
  /** The environments that the baseline's own settings list for it. */
  readonly configured: readonly Environment[] | undefined;
  /** Where an edit of that list is shown: the present file, or the baseline's if there is none now. */
  readonly settingsFile: string | undefined;
}

/** The baseline's root in the same folder, or else the one whose state this root has taken over. */
export function earlierSelf(
  { project, tree, loader: working }: RootModel,
  settings: Settings,
  source: FileSource,
  baselines: BaselineModels,
  memories: Memories,
): EarlierSelf {
  const root = project.root.id;
  const sharingState = baselines.rootsOf(source).sharingStateWith(root, working);
  const [only] = sharingState;
  // Among several it would be a guess, and a root that still keeps the state was copied, not moved.
  const hasMoved =
    only !== undefined &&
    sharingState.length === 1 &&
    backendOf(working, only, project.readableFolders)?.state !==
      backendOf(working, root, project.readableFolders)?.state;
  const folder = hasMoved ? only : root;
  const earlierSettings = new SettingsFinder(baselines.loaderOf(source)).for(folder);
  return {
    // The present settings hold for both sides, so that listing a root's var files is no edit.
    model: baselines.modelOf(source, folder, hasMoved ? earlierSettings : settings, memories, formsIn(tree)),
    movedFrom: hasMoved ? only : undefined,
    sharingState,
    configured: earlierSettings.environments.get(folder),
    settingsFile: settings.path ?? earlierSettings.path,
  };
}

/** A copy of a root that keeps its backend plans against the original's groups. Roots that already shared one mean to. */
export function sharedState(
  { project, loader }: RootModel,
  { sharingState, movedFrom }: EarlierSelf,
  modelOf: (root: string) => RootModel | undefined,
): Unseen[] {
  const [other, another] = sharingState;
  const tree = other === undefined || another || movedFrom ? undefined : modelOf(other)?.tree;
  if (other === undefined || !tree || !mayHoldGroups(tree)) return [];
  const backend = backendOf(loader, project.root.id, project.readableFolders);
  const message = `This backend names the state of ${JSON.stringify(relative(project.root.id, other))}, which has node groups. Unless a workspace or -backend-config keeps the two apart, an apply here changes those groups. Give this root a state of its own.`;
  return backend ? [{ ...locate(backend.at), reason: 'state-shared', message }] : [];
}

import type { Loader } from '../../project/loader';
import { SETTINGS_FILE } from '../../terraform/file-kinds';
import { wholeFile } from '../../terraform/problem';
import { locate } from '../locations';
import type { ModuleIndex } from '../module-index';
import type { Unseen } from '../results';
import { RootModel } from '../root-model';
import type { AnalysisOptions } from '../service';
import { SettingsFinder } from '../settings-finder';
import { readableIn } from '../workspace';
import { backendOf } from './backend';
import { nodesMadeBy } from './earlier-nodes';
import type { EarlierRoots } from './earlier-roots';
import { THE_BASELINE } from './path-cache';
import { nameOfFolder, type Scene } from './scene';

const REMEDY = `A moved root is compared if its backend block still names the same state. If it is gone for good, list it under "exclude" in ${SETTINGS_FILE}.`;

/** A root is gone when its folder holds no module any more, or when it kept a state and is now only called. */
export function goneRoot(
  folder: string,
  index: ModuleIndex,
  earlier: EarlierRoots,
  scene: Scene,
  options: AnalysisOptions,
): Unseen[] {
  const { before } = scene.loaders;
  const once = <T>(what: string, work: () => T): T => scene.remember(THE_BASELINE, `${what} ${folder}`, work);
  if (index.isRoot(folder)) return [];
  if (
    index.has(folder) &&
    !once('state', () => before.holdsModule(folder) && backendOf(before, folder, readableIn(options)) !== undefined)
  )
    return [];
  const lost = once('nodes', () => earlier.has(folder) && nodesOf(before, folder, options));
  if (!lost) return [];
  const fate = index.has(folder) ? 'now called as a module' : 'deleted or moved';
  const message = `The root module ${nameOfFolder(folder, scene.folders)} had ${lost}, and is ${fate}, so they are not compared. ${REMEDY}`;
  return [{ ...locate(wholeFile(folder)), reason: 'root-gone', message }];
}

function nodesOf(baseline: Loader, folder: string, options: AnalysisOptions): string | undefined {
  const model = RootModel.at(folder, baseline, new SettingsFinder(baseline).for(folder), options);
  return model && nodesMadeBy(model, model.environments);
}

// Edits of scripts and pipelines as a whole. input-files.ts has those of the values that they pass.
import { ancestors, basename, dirname, isInside } from '../../files/paths';
import { stagesIn } from '../../project/stages';
import { isDataFile, isScript, isVarFile } from '../../terraform/file-kinds';
import { indexBy } from '../../text/grouping';
import { locate } from '../locations';
import type { Unseen } from '../results';
import { LONGEST_DATA } from './data-entries';
import { mapSides } from './entries';
import { passedVarFiles } from './passed-entries';
import { nameOfFolder, textsOf, type Scene } from './scene';

/** Leaves out the scripts that pass nothing, and those that only moved. A data file's path may be what says who reads it. */
export function withoutIdleScripts(paths: readonly string[], scene: Scene): string[] {
  const scripts = paths.filter((path) => isScript(basename(path)) && !isDataFile(path) && !isVarFile(path));
  const passes = (path: string): boolean =>
    scene.remember(path, 'passes', () => Object.values(textsOf(path, scene)).some((text) => /TF_VAR_|-var/.test(text)));
  const passing = scripts.filter(passes).map((path) => ({ path, ...textsOf(path, scene) }));
  // Its module, and any environment that its path names, may be what says where it is run.
  const keyOf = (path: string, text: string): string =>
    JSON.stringify([moduleAround(path, scene), stagesIn(path), text]);
  const gone = indexBy(
    passing.filter(({ after }) => after === ''),
    ({ path, before }) => keyOf(path, before),
  );
  const moved = passing.flatMap(({ path, before, after }) => {
    const earlier = before === '' ? gone.get(keyOf(path, after))?.pop() : undefined;
    return earlier ? [earlier.path, path] : [];
  });
  const idle = new Set([...scripts.filter((path) => !passes(path)), ...moved]);
  return paths.filter((path) => !idle.has(path));
}

function moduleAround(path: string, { loaders }: Scene): string | undefined {
  return ancestors(dirname(path)).find((folder) => loaders.after.holdsModule(folder));
}

/** Each var file is compared with its own past, which says nothing of a run that now takes another. */
export function switchedVarFileIn(path: string, scene: Scene): Unseen[] {
  const name = basename(path);
  if (!isDataFile(name) && !isScript(name)) return [];
  const { before, after } = scene.remember(path, 'var files', () =>
    mapSides(textsOf(path, scene), (text) =>
      text.length > LONGEST_DATA ? [] : passedVarFiles({ path, text, owner: 'user' }),
    ),
  );
  const onlyIn = (side: typeof before, other: typeof before): typeof before => {
    const counts = indexBy(other, (each) => withoutLeadingDots(each.name));
    return side.filter((each) => !counts.get(withoutLeadingDots(each.name))?.pop());
  };
  // One that is put together at run time may well be the same file.
  const [dropped, added] = [onlyIn(before, after), onlyIn(after, before).find((each) => !each.name.includes('$'))];
  if (!added || dropped.length === 0) return [];
  const isDropped = (varFile: string): boolean =>
    dropped.some((each) => varFile.endsWith(withoutLeadingDots(each.name)));
  const home = moduleAround(path, scene);
  const root = scene
    .roots()
    .find(({ folder, varFiles }) => isInside(home ?? folder, folder) && varFiles.some(isDropped));
  if (!root) return [];
  const message = `This edit passes another var file to ${nameOfFolder(root.folder, scene.folders)}, which has node groups. To have values compared, edit them within the same var file.`;
  return [{ ...locate(added.at), reason: 'environment-changed', message }];
}

/** The end of the path that it stands for, from whichever folder it is run. */
function withoutLeadingDots(path: string): string {
  return path.replace(/^[./]*\/|^/, '/');
}

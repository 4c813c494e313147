// Var files, Terragrunt's files, YAML, JSON and scripts that no root read, and that set something named like an input of a group.
import { basename, dirname } from '../../files/paths';
import { isRecord } from '../../recorded/document';
import { parseFile } from '../../syntax/parse';
import {
  isDataFile,
  isScript,
  isTerragruntFile,
  isVarFile,
  SETTINGS_FILE,
  VARIABLE_PREFIX,
} from '../../terraform/file-kinds';
import { indexBy } from '../../text/grouping';
import { locate } from '../locations';
import type { Unseen } from '../results';
import { dataEntries, LONGEST_DATA } from './data-entries';
import { mapSides, type BeforeAndAfter, type FlatEntry } from './entries';
import { plainName } from './group-root';
import { entriesOfFile } from './hcl-entries';
import { CHART_FILE } from './karpenter/charts';
import { changedInputs } from './named-inputs';
import { isPassed, passedEntries, passedVarFiles } from './passed-entries';
import { locateEntry, nameOfFolder, textsOf, type Scene } from './scene';

/** These belong to other tools. Only what they pass as `TF_VAR_` or `-var` counts. */
const OTHER_TOOLS =
  /^(?:package|composer|tsconfig.*|renovate|.*[.-]lock|(?:docker-)?compose.*|mkdocs)\.(?:json|ya?ml)$/;

export function unreadInputsIn(path: string, scene: Scene): Unseen[] {
  const name = basename(path);
  if (!isVarFile(name) && !isTerragruntFile(name) && !isDataFile(name) && !isScript(name)) return [];
  const texts = (): BeforeAndAfter<string> => mapSides(textsOf(path, scene), (text) => (isRecord(text) ? '' : text));
  // Most files name no variable of any root, and so need no parsing.
  const words = scene.remember(path, 'words', () => wordsOf(texts()));
  const mentioned = [...words].filter((word) => scene.variables().has(word));
  if (mentioned.length === 0) return [];
  const roots = scene.roots().filter(({ variables }) => mentioned.some((word) => variables.has(word)));

  const isInChart = scene.loaders.after.namesIn(dirname(path), 'file').includes(CHART_FILE);
  const entries = scene.remember(path, 'entries', () => mapSides(texts(), (text) => entriesIn(path, text, isInChart)));
  const remedy = isVarFile(name)
    ? `Name this file under "varFiles" in ${SETTINGS_FILE}, or pass it with --var-file.`
    : 'Keep the value in a var file, or have Terraform read it from a file with yamldecode() or jsondecode().';
  return changedInputs(entries, roots, isVarFile(name)).map(({ name: input, root, entry }) => ({
    ...locateEntry(entry),
    reason: 'file-not-read',
    message: `No root with node groups reads this file, and its edit may change var.${input}, on which a group in ${nameOfFolder(root.folder, scene.folders)} rests. ${remedy}`,
  }));
}

/** A script passes the same from any folder. A data file's path may be what says who reads it. */
export function withoutMovedScripts(paths: readonly string[], scene: Scene): string[] {
  const scripts = paths.filter((path) => isScript(basename(path)) && !/\.env(?:rc|\.|$)/.test(basename(path)));
  const textsAt = scripts.map((path) => ({ path, ...textsOf(path, scene) }));
  const gone = indexBy(
    textsAt.filter(({ after }) => after === ''),
    ({ before }) => before,
  );
  const moved = textsAt.flatMap(({ path, before, after }) => {
    const earlier = before === '' ? gone.get(after)?.pop() : undefined;
    return earlier ? [earlier.path, path] : [];
  });
  return paths.filter((path) => !moved.includes(path));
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
  const [dropped, [added]] = [onlyIn(before, after), onlyIn(after, before)];
  if (!added || dropped.length === 0) return [];
  const isDropped = (varFile: string): boolean =>
    dropped.some((each) => varFile.endsWith(withoutLeadingDots(each.name)));
  const root = scene.roots().find(({ varFiles }) => varFiles.some(isDropped));
  if (!root) return [];
  const message = `This edit passes another var file to ${nameOfFolder(root.folder, scene.folders)}, which has node groups. To have values compared, edit them within the same var file.`;
  return [{ ...locate(added.at), reason: 'environment-changed', message }];
}

/** The end of the path that it stands for, from whichever folder it is run. */
function withoutLeadingDots(path: string): string {
  return path.replace(/^[./]*\/|^/, '/');
}

function wordsOf({ before, after }: BeforeAndAfter<string>): Set<string> {
  if (before === after) return new Set();
  return new Set([...new Set(`${before} ${after}`.match(/[\w-]+/g))].map(plainName));
}

export function entriesIn(path: string, text: string, isInChart = false): FlatEntry[] {
  const name = basename(path);
  if (isVarFile(name)) {
    // Only the outermost keys of a var file are variables.
    return entriesOfFile(parseFile(path, text)).map(({ keys: [variable = '', ...inner], ...entry }) => ({
      ...entry,
      keys: [variable, `#${JSON.stringify(inner)}`],
    }));
  }
  if (isTerragruntFile(name)) return entriesOfFile(parseFile(path, text));
  if (text.length > LONGEST_DATA) return [];
  const file = { path, text, owner: 'user' } as const;
  const data = isDataFile(name) ? dataEntries(file).map(withoutStepNumbers) : [];
  const isForOthers = isInChart || OTHER_TOOLS.test(name);
  return [...passedEntries(file), ...(isForOthers ? data.filter(isPassed) : data)];
}

/** A step that is added above the one that sets `TF_VAR_name` changes no value. */
function withoutStepNumbers(entry: FlatEntry): FlatEntry {
  const at = entry.keys.findIndex((key) => key.startsWith(VARIABLE_PREFIX));
  return { ...entry, keys: entry.keys.filter((key, depth) => depth > at || !/^#\d+$/.test(key)) };
}

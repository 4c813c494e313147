// Var files, Terragrunt's files, YAML, JSON and scripts that no root read, and that set something named like an input of a group.
import { basename, dirname } from '../../files/paths';
import { isRecord } from '../../recorded/document';
import { parseFile } from '../../syntax/parse';
import { isDataFile, isScript, isTerragruntFile, isVarFile, SETTINGS_FILE } from '../../terraform/file-kinds';
import { lazy } from '../../text/caching';
import type { Unseen } from '../results';
import { dataEntries, LONGEST_DATA } from './data-entries';
import { mapSides, type BeforeAndAfter, type FlatEntry } from './entries';
import { plainName } from './group-root';
import { entriesOfFile } from './hcl-entries';
import { CHART_FILE } from './karpenter/charts';
import { changedInputs, type NamedInput } from './named-inputs';
import { isPassed, passedEntries, withItemsByContent } from './passed-entries';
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
  const changed = changedInputs(entries, roots, isVarFile(name));
  // A step that is added above another gives that a new number, and no new value.
  const byContent = lazy(() => changedInputs(mapSides(entries, withItemsByContent), roots, isVarFile(name)));
  const isChanged = (input: NamedInput): boolean =>
    !isPassed(input.entry) || byContent().some((each) => each.name === input.name);
  return changed.filter(isChanged).map(({ name: input, root, entry }) => ({
    ...locateEntry(entry),
    reason: 'file-not-read',
    message: `No root with node groups reads this file, and its edit may change var.${input}, on which a group in ${nameOfFolder(root.folder, scene.folders)} rests. ${remedy}`,
  }));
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
  const data = isDataFile(name) ? dataEntries(file) : [];
  const isForOthers = isInChart || OTHER_TOOLS.test(name);
  return [...passedEntries(file), ...(isForOthers ? data.filter(isPassed) : data)];
}

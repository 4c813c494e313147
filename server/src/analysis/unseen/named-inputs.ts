// Tells which changed keys are named like an input of some root's node groups.
import { relative } from '../../files/paths';
import { VARIABLE_PREFIX } from '../../terraform/file-kinds';
import { changedEntries, isWrittenKey, type ChangedEntry, type FlatEntry, type BeforeAndAfter } from './entries';
import { plainName, type GroupRoot } from './group-root';

/** Any file may have one of these, or a single word, so such a key counts only among other variables of the root. */
const EVERYDAY =
  /^(?:[a-z\d]+|(?:min|max|desired)_\w+|(?:aws|app|cluster|project|account|service|env)_(?:name|id|region))$/;
/** These are so common that they do not even vouch for one another. */
const UBIQUITOUS =
  /^(?:name|version|tags|labels|env|environment|region|enabled|image|type|namespace|description|project)$/;

export interface NamedInput {
  readonly name: string;
  readonly root: GroupRoot;
  readonly entry: ChangedEntry;
}

/**
 * The first changed entry for each input. `isMeantForTerraform` says that the file is known to hold variables, so that
 * any input of a group counts, and not only an open one. A key that starts with `TF_VAR_` says so itself.
 */
export function changedInputs(
  entries: BeforeAndAfter<readonly FlatEntry[]>,
  roots: readonly GroupRoot[],
  isMeantForTerraform: boolean,
): NamedInput[] {
  const changed = changedEntries(entries);
  const siblings = new Siblings([...entries.before, ...entries.after]);
  const found = new Map<string, NamedInput>();
  for (const root of nearestFirst(roots, changed[0]?.at.file.path)) {
    const { variables } = root;
    const hasCompany = (parent: readonly string[]): boolean => {
      const all = siblings.below(parent);
      const shared = all.filter((each) => variables.has(each));
      return shared.length * 2 > all.length && (isMeantForTerraform || !shared.every((each) => UBIQUITOUS.test(each)));
    };
    const inputAt = (keys: readonly string[], depth: number): string | undefined => {
      const key = keys[depth] ?? '';
      const name = variables.get(plainName(key));
      if (name === undefined || found.has(name)) return name;
      if (key.startsWith(VARIABLE_PREFIX)) return root.groupInputs().has(name) ? name : undefined;
      const speaksForItself = key.replaceAll('-', '_') === name && !EVERYDAY.test(name);
      if (!speaksForItself && !hasCompany(keys.slice(0, depth))) return undefined;
      return (isMeantForTerraform ? root.groupInputs() : root.openInputs()).has(name) ? name : undefined;
    };
    for (const entry of changed) {
      let name: string | undefined;
      for (let depth = 0; name === undefined && depth < entry.keys.length; depth++) name = inputAt(entry.keys, depth);
      if (name !== undefined && !found.has(name)) found.set(name, { name, root, entry });
    }
  }
  return [...found.values()];
}

function nearestFirst(roots: readonly GroupRoot[], path: string | undefined): GroupRoot[] {
  if (path === undefined) return [];
  const distances = new Map(roots.map((root) => [root, relative(root.folder, path).split('/').length]));
  return roots.toSorted((left, right) => (distances.get(left) ?? 0) - (distances.get(right) ?? 0));
}

/** The plain names of the keys in each mapping. */
class Siblings {
  private byParent: Map<string, Set<string>> | undefined;

  constructor(private readonly entries: readonly FlatEntry[]) {}

  below(parent: readonly string[]): string[] {
    this.byParent ??= this.index();
    return [...(this.byParent.get(parent.join('\0')) ?? [])];
  }

  private index(): Map<string, Set<string>> {
    const byParent = new Map<string, Set<string>>();
    for (const { keys } of this.entries) {
      for (const [depth, key] of keys.entries()) {
        const parent = keys.slice(0, depth).join('\0');
        if (isWrittenKey(key)) byParent.set(parent, (byParent.get(parent) ?? new Set<string>()).add(plainName(key)));
      }
    }
    return byParent;
  }
}

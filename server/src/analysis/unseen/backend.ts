import { child } from '../../files/paths';
import { headerOf } from '../../instances/places';
import type { Loader } from '../../project/loader';
import { blocksOfType } from '../../syntax/walk';
import { configurationFiles } from '../../terraform/file-kinds';
import type { Place } from '../../terraform/problem';
import { referencesIn } from '../../terraform/reference';
import type { FlatEntry } from './entries';
import { hclEntries } from './hcl-entries';

const MAY_HAVE_BACKEND = /\bbackend"?\s*[":]|\bcloud"?\s*[{:]/;
/** One of these tells a state from the others in its store. */
const STATE_NAMES = ['key', 'prefix', 'path', 'address', 'name', 'tags', 'secret_suffix', 'schema_name'];
const STORE_NAMES = [
  'bucket',
  'workspace_key_prefix',
  'storage_account_name',
  'container_name',
  'hostname',
  'organization',
];

export interface Backend {
  readonly at: Place;
  /** Equal for two roots that keep the same state. Undefined where the text does not say which state that is. */
  readonly state: string | undefined;
}

/** Undefined for a folder with no `backend` or `cloud` block. It parses only the files that may have one. */
export function backendOf(loader: Loader, folder: string): Backend | undefined {
  const blocks = configurationFiles(loader.namesIn(folder, 'file')).flatMap((name) => {
    const path = child(folder, name);
    const file = loader.mentions(path, MAY_HAVE_BACKEND) ? loader.parsedFile(path) : undefined;
    if (!file) return [];
    return blocksOfType(file.body, 'terraform')
      .flatMap(({ body }) => [...blocksOfType(body, 'backend'), ...blocksOfType(body, 'cloud')])
      .map((node) => ({ file, node }));
  });
  // An override file comes last, and replaces the whole block.
  const block = blocks.at(-1);
  if (!block) return undefined;
  const [at, entries] = [headerOf(block), hclEntries([block])];
  const named = (names: readonly string[]): FlatEntry[] =>
    entries.filter(({ keys }) => keys.some((key) => names.includes(key)));
  // A local path is relative to the root, and OpenTofu lets a variable say the rest.
  const isPlain = block.node.labels[0]?.text !== 'local' && referencesIn(block.node).length === 0;
  if (!isPlain || named(STATE_NAMES).length === 0) return { at, state: undefined };
  const parts = named([...STATE_NAMES, ...STORE_NAMES]).map(({ keys, value }) => JSON.stringify([keys, value]));
  return { at, state: parts.sort().join() };
}

import { child } from '../../files/paths';
import { headerOf } from '../../instances/places';
import type { Loader } from '../../project/loader';
import type { Block, SourceFile } from '../../syntax/tree';
import { blocksOfType } from '../../syntax/walk';
import type { Declared } from '../../terraform/declarations';
import { configurationFiles, TERRAGRUNT_UNIT } from '../../terraform/file-kinds';
import { wholeFile, type Place } from '../../terraform/problem';
import { referencesIn } from '../../terraform/reference';
import type { Config } from '../../terragrunt/config';
import { generateBlocksOf } from '../../terragrunt/generate-blocks';
import { generatedFiles } from '../../terragrunt/generated';
import { remoteStateOf, type RemoteState } from '../../terragrunt/remote-state';
import { Unit } from '../../terragrunt/unit';
import { withGaps } from '../../values/gaps';
import { restsOnDefault } from '../../values/provenance';
import { termOf } from '../../values/term';
import { isWhollyKnown } from '../../values/value';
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

/** Undefined for a folder with no `backend`, `cloud` or `remote_state` block. It parses only the files that may have one. */
export function backendOf(loader: Loader, folder: string, readable: readonly string[]): Backend | undefined {
  const isUnit = loader.namesIn(folder, 'file').includes(TERRAGRUNT_UNIT);
  const unit = isUnit ? Unit.at(folder, loader, readable)?.config : undefined;
  const remote = unit && remoteStateOf(unit);
  const found = remote ? ofRemoteState(remote) : ofFiles(loader, folder, unit);
  // A unit's block is mostly in a file that it shares, or in none.
  return found && unit ? { ...found, at: wholeFile(unit.file.path) } : found;
}

function ofFiles(loader: Loader, folder: string, unit: Config | undefined): Backend | undefined {
  const names = loader.namesIn(folder, 'file');
  const own = configurationFiles(names).flatMap((name) => {
    const path = child(folder, name);
    return (loader.mentions(path, MAY_HAVE_BACKEND) && loader.parsedFile(path)) || [];
  });
  const generated = unit && !generatesFromDefault(unit, names) ? generatedFiles(unit, names) : [];
  // An override file comes last, and replaces the whole block.
  const block = [...own, ...generated].flatMap(backendsIn).at(-1);
  return block && ofBlock(block);
}

/** As with a bucket that is named by `get_env()`, which another run answers otherwise. */
function generatesFromDefault(unit: Config, present: readonly string[]): boolean {
  return generateBlocksOf(unit, present).some(
    ({ contents }) => restsOnDefault(contents) && MAY_HAVE_BACKEND.test(withGaps(contents).text),
  );
}

function backendsIn(file: SourceFile): Declared<Block>[] {
  return blocksOfType(file.body, 'terraform')
    .flatMap(({ body }) => [...blocksOfType(body, 'backend'), ...blocksOfType(body, 'cloud')])
    .map((node) => ({ file, node }));
}

function ofBlock(block: Declared<Block>): Backend {
  // OpenTofu lets a variable say some of it.
  const isPlain = referencesIn(block.node).length === 0;
  return { at: headerOf(block), state: stateAmong(block.node.labels[0]?.text, isPlain ? hclEntries([block]) : []) };
}

/** An account's id in a bucket's name, say, may be another for each unit. */
function ofRemoteState({ backend = '', settings, ...block }: RemoteState): Backend {
  const named = [...settings].filter(([name]) => [...STATE_NAMES, ...STORE_NAMES].includes(name));
  const isKnown = named.every(([, value]) => isWhollyKnown(value) && !restsOnDefault(value));
  const entries = named.map(([name, value]) => ({ keys: ['remote_state', backend, name], value: termOf(value) }));
  return { at: headerOf(block), state: stateAmong(backend, isKnown ? entries : []) };
}

function stateAmong(backend: string | undefined, entries: readonly Omit<FlatEntry, 'at'>[]): string | undefined {
  const named = (names: readonly string[]): typeof entries =>
    entries.filter(({ keys }) => keys.some((key) => names.includes(key)));
  // A local path is relative to the root.
  if (backend === 'local' || named(STATE_NAMES).length === 0) return undefined;
  const parts = named([...STATE_NAMES, ...STORE_NAMES]).map(({ keys, value }) => JSON.stringify([keys, value]));
  return parts.sort().join();
}

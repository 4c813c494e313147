import type { Block } from '../syntax/tree';
import { blocksOfType } from '../syntax/walk';
import type { Declared } from '../terraform/declarations';
import { isMapping, knownText, type Value } from '../values/value';
import type { Config } from './config';

/** A unit's `remote_state` block, from which Terragrunt makes its backend. */
export interface RemoteState extends Declared<Block> {
  readonly backend: string | undefined;
  /** Empty where its `config` is not known. */
  readonly settings: ReadonlyMap<string, Value>;
}

export function remoteStateOf(unit: Config): RemoteState | undefined {
  const [written] = unit.mergedBlocks((body) => blocksOfType(body, 'remote_state')).values();
  if (!written) return undefined;
  const { config, node } = written;
  const settings = config.argument(node, 'config');
  return {
    file: config.file,
    node,
    backend: knownText(config.argument(node, 'backend')),
    settings: settings && isMapping(settings) ? settings.entries : new Map(),
  };
}

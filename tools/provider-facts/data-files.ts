// Reads and writes the generated files under data/, one argument a line so that a new release gives a readable diff.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { indexFile, sensitiveFile, shardFile } from '../../server/src/providers/data-files';
import type { ProviderIndex, ProviderName, Shard } from '../../server/src/providers/data-files';

export const DATA_FOLDER = join(import.meta.dirname, '../../data');

export interface ProviderData {
  readonly version: string;
  readonly types: Shard;
}

export function readProviderData(provider: ProviderName, folder = DATA_FOLDER): ProviderData | undefined {
  const read = <T>(name: string): T => JSON.parse(readFileSync(join(folder, name), 'utf8')) as T;
  if (!existsSync(join(folder, indexFile(provider)))) return undefined;
  const { version, types } = read<ProviderIndex>(indexFile(provider));
  const shards = [...new Set(types.map((type) => shardFile(provider, type)))].map((name) => read<Shard>(name));
  return { version, types: Object.assign({}, ...shards) as Shard };
}

export function writeProviderData(provider: ProviderName, data: ProviderData, folder = DATA_FOLDER): void {
  const types = Object.keys(data.types).sort();
  const files = new Map([[indexFile(provider), JSON.stringify({ version: data.version, types }, null, 1)]]);
  for (const name of new Set(types.map((type) => shardFile(provider, type)))) {
    const inShard = types.filter((type) => shardFile(provider, type) === name);
    files.set(name, objectText(inShard.map((type) => [type, rowsText(data.types[type] ?? {})])));
  }

  mkdirSync(join(folder, provider), { recursive: true });
  for (const [name, text] of files) {
    writeFileSync(join(folder, `${name}.new`), `${text}\n`);
    renameSync(join(folder, `${name}.new`), join(folder, name));
  }
  for (const name of readdirSync(join(folder, provider))) {
    const file = `${provider}/${name}`;
    if (!files.has(file) && file !== sensitiveFile(provider)) rmSync(join(folder, file));
  }
}

/** One line for each argument whose rows differ. */
export function differencesIn(type: string, shipped: Shard[string] = {}, generated: Shard[string]): string[] {
  return [...new Set([...Object.keys(shipped), ...Object.keys(generated)])].flatMap((path) => {
    const [before, after] = [shipped, generated].map((rows) => JSON.stringify(rows[path]) ?? 'nothing');
    return before === after ? [] : [`${type}.${path}: the data has ${before}, the provider says ${after}`];
  });
}

function rowsText(rows: Shard[string]): string {
  const lines = Object.entries(rows).map(([path, row]) => [path, JSON.stringify(row)] as const);
  return objectText(lines, ' ');
}

export function objectText(entries: readonly (readonly [string, string])[], indent = ''): string {
  return `{\n${entries.map(([key, text]) => `${indent}${JSON.stringify(key)}: ${text}`).join(',\n')}\n}`;
}

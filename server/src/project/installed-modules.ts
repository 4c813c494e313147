import type { Loader } from './loader';
import { child, resolve } from '../files/paths';
import { wholeFile, type Problem } from '../terraform/problem';

export interface InstalledModule {
  readonly source: string;
  readonly version: string | undefined;
  readonly folder: string;
}

export const MANIFEST = 'modules.json';

export function manifestPath(root: string): string {
  return child(root, `.terraform/modules/${MANIFEST}`);
}

/** What `terraform init` installed, by the dotted names of the calls that lead to each module. */
export function installedModules(loader: Loader, root: string): ReadonlyMap<string, InstalledModule> | Problem {
  const path = manifestPath(root);
  const text = loader.text(path);
  if (typeof text !== 'string') return text ?? new Map();
  const records = parseRecords(text);
  if (!records) {
    const message = 'This list of installed modules is damaged, so none of them is followed. Run "terraform init".';
    return { kind: 'module', ...wholeFile(path), message };
  }
  return new Map(
    records.map(({ Key, Source, Version, Dir }) => [
      Key,
      { source: Source, version: Version, folder: resolve(root, Dir) },
    ]),
  );
}

interface ManifestRecord {
  readonly Key: string;
  readonly Source: string;
  readonly Version?: string;
  readonly Dir: string;
}

function parseRecords(text: string): readonly ManifestRecord[] | undefined {
  // Terraform takes an empty file for an empty list.
  if (text.trim() === '') return [];
  try {
    const { Modules: records = [] } = JSON.parse(text) as { Modules?: unknown };
    return Array.isArray(records) && records.every(isRecord) ? records : undefined;
  } catch {
    return undefined;
  }
}

function isRecord(record: Partial<Record<keyof ManifestRecord, unknown>> | null): record is ManifestRecord {
  return [record?.Key, record?.Source, record?.Dir, record?.Version ?? ''].every((field) => typeof field === 'string');
}

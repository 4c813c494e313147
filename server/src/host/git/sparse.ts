import { existsSync } from 'node:fs';
import { ancestors, dirname } from '../../files/paths';
import type { WorkingFile } from './index-files';
import type { StoredEntry } from './snapshot';

/** Of the files that git was told to skip, those that are not on disk, and the commit's folders that hold no others. */
export function notCheckedOut(
  working: ReadonlyMap<string, WorkingFile>,
  entries: ReadonlyMap<string, StoredEntry>,
): Set<string> {
  const absent = new Set<string>();
  for (const [path, { isSkipped }] of working) if (isSkipped && !existsSync(path)) absent.add(path);
  if (absent.size === 0) return absent;
  const folders = new Set([...absent].flatMap((path) => ancestors(dirname(path))));
  for (const [path, { kind }] of entries) {
    if (kind !== 'folder' && !absent.has(path)) for (const above of ancestors(path)) folders.delete(above);
  }
  for (const folder of folders) if (!existsSync(folder)) absent.add(folder);
  return absent;
}

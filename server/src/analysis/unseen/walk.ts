import { child } from '../../files/paths';
import type { Loader } from '../../project/loader';
import { isSkippedFolder } from '../../terraform/file-kinds';

/** Every file below a folder. It follows no link to a folder, which could lead in a circle. */
export function filesBelow(loader: Loader, top: string): string[] {
  const [folders, files]: [string[], string[]] = [[top], []];
  for (const folder of folders) {
    const entries = loader.entriesOf(folder);
    for (const { name, kind } of 'message' in entries ? [] : entries) {
      const path = child(folder, name);
      if (kind === 'file') files.push(path);
      else if (!isSkippedFolder(name) && loader.files.realPath(path) === path) folders.push(path);
    }
  }
  return files;
}

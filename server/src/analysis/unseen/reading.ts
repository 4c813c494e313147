// Looks at files outside any root's run, where one that cannot be read is as good as missing.
import type { Loader } from '../../project/loader';
import { parseFile } from '../../syntax/parse';
import type { SourceFile } from '../../syntax/tree';

export function textAt(loader: Loader, path: string): string | undefined {
  const text = loader.text(path);
  return typeof text === 'string' ? text : undefined;
}

/** Unlike the loader's own trees it is not kept, so a look at many edited files pushes out none that a root needs. */
export function parseAt(loader: Loader, path: string): SourceFile | undefined {
  const text = textAt(loader, path);
  return text === undefined ? undefined : parseFile(path, text);
}

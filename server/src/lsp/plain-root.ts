import { automaticVarFiles, isConfigurationFile, paths, type FileSource } from '../analysis';

const STATE_BLOCK = /^[ \t]*(?:backend[ \t]+"\w+"|cloud)[ \t]*\{/m;

/** Whether a folder has what only a root module uses: somewhere to keep state, or a var file that loads by itself. */
export function isPlainlyRoot(files: FileSource, folder: string): boolean {
  try {
    const names = (files.list(folder) ?? []).filter(({ kind }) => kind === 'file').map(({ name }) => name);
    const keepsState = (name: string): boolean =>
      isConfigurationFile(name) && STATE_BLOCK.test(files.read(paths.child(folder, name)) ?? '');
    return automaticVarFiles(names).length > 0 || names.some(keepsState);
  } catch {
    // The analysis reports what cannot be read, once the scan is over.
    return false;
  }
}

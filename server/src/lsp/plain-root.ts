import { automaticVarFiles, isConfigurationFile, paths, TERRAGRUNT_UNIT, type FileSource } from '../analysis';

const STATE_BLOCK = /^[ \t]*(?:backend[ \t]+"\w+"|cloud)[ \t]*\{/m;

/** A file that includes another cannot be included itself. */
const INCLUDE_BLOCK = /^include\b/m;

/**
 * Whether a folder has what only a root module uses: somewhere to keep state, or a var file that loads by itself.
 * This only decides what is checked before the scan ends, so it parses nothing. The scan has the last word.
 */
export function isPlainlyRoot(files: FileSource, folder: string): boolean {
  try {
    const names = (files.list(folder) ?? []).filter(({ kind }) => kind === 'file').map(({ name }) => name);
    const keepsState = (name: string): boolean =>
      isConfigurationFile(name) && STATE_BLOCK.test(files.read(paths.child(folder, name)) ?? '');
    const isUnit =
      names.includes(TERRAGRUNT_UNIT) && INCLUDE_BLOCK.test(files.read(paths.child(folder, TERRAGRUNT_UNIT)) ?? '');
    return isUnit || automaticVarFiles(names).length > 0 || names.some(keepsState);
  } catch {
    // The analysis reports what cannot be read, once the scan is over.
    return false;
  }
}

import { paths, type FileSource } from '../analysis';

const LOADED_BY_TERRAFORM = /^(?:terraform|.+\.auto)\.tfvars(?:\.json)?$/;
const STATE_BLOCK = /^[ \t]*(?:backend[ \t]+"\w+"|cloud)[ \t]*\{/m;

/** Whether a folder has what only a root module uses: somewhere to keep state, or a var file that loads by itself. */
export function isPlainlyRoot(files: FileSource, folder: string): boolean {
  try {
    const names = (files.list(folder) ?? []).filter(({ kind }) => kind === 'file').map(({ name }) => name);
    const keepsState = (name: string): boolean =>
      /\.(?:tf|tofu)$/.test(name) && STATE_BLOCK.test(files.read(paths.child(folder, name)) ?? '');
    return names.some((name) => LOADED_BY_TERRAFORM.test(name)) || names.some(keepsState);
  } catch {
    // The analysis reports what cannot be read, once the scan is over.
    return false;
  }
}

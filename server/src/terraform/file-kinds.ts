// Which files Terraform and OpenTofu load, and in what order.
import { basename, dirname, isInside, nearest, relative } from '../files/paths';

/** For an editor, which selects files by glob. */
export const MODULE_GLOB = '**/{*.tf,*.tofu,*.tf.json,*.tofu.json,terragrunt.hcl,terragrunt.stack.hcl}';
export const TERRAFORM_GLOB = '**/*.{tf,tofu,tfvars,hcl,tf.json,tofu.json,tfvars.json}';

export const TERRAGRUNT_UNIT = 'terragrunt.hcl';
export const TERRAGRUNT_STACK = 'terragrunt.stack.hcl';

/** Fetched modules lie below a folder of this name, so that they are known for what they are wherever the cache is. */
export const FETCHED_FOLDER = '.steadyplan-modules';
/** Where Terragrunt writes the units of a stack. */
export const GENERATED_STACK = '.terragrunt-stack';

const SKIPPED_FOLDERS = new Set([
  '.git',
  '.terraform',
  FETCHED_FOLDER,
  'node_modules',
  '.terragrunt-cache',
  GENERATED_STACK,
]);
const CONFIGURATION = /\.(tf|tofu)(\.json)?$/;

/** An environment variable with this prefix sets a root variable. */
export const VARIABLE_PREFIX = 'TF_VAR_';
export const LOCK_FILE = '.terraform.lock.hcl';
export const SETTINGS_FILE = '.steadyplan.json';

function isEditorLitter(name: string): boolean {
  return name.startsWith('.') || name.endsWith('~') || (name.startsWith('#') && name.endsWith('#'));
}

export function isConfigurationFile(name: string): boolean {
  return CONFIGURATION.test(name) && !isEditorLitter(name);
}

export function isOpenTofuFile(name: string): boolean {
  return CONFIGURATION.exec(name)?.[1] === 'tofu';
}

export function isOverrideFile(name: string): boolean {
  return /(^|_)override$/.test(name.replace(CONFIGURATION, ''));
}

export function isVarFile(name: string): boolean {
  return /\.tfvars(\.json)?$/.test(name);
}

export function withoutVarFileEnding(path: string): string {
  return path.replace(/(\.auto)?\.tfvars(\.json)?$/, '');
}

export function isNativeTerraformFile(name: string): boolean {
  return /\.(tf|tofu|tfvars)$/.test(name);
}

/** In HCL's native syntax, whichever tool reads it. */
export function isHclFile(name: string): boolean {
  return isNativeTerraformFile(name) || name.endsWith('.hcl');
}

export function isStackFile(name: string): boolean {
  return /\.tf(stack|component|deploy)\.hcl$/.test(name);
}

/** A unit can include a file of any name, so this is all HCL that is not known to be something else. */
export function isTerragruntFile(name: string): boolean {
  return (
    name.endsWith('.hcl') &&
    !isStackFile(name) &&
    !/\.(lock|tftest|tofutest|tfmock|tflint|pkr|pkrvars|nomad)\.hcl$/.test(name)
  );
}

export function isDataFile(name: string): boolean {
  return /\.(ya?ml|json)$/.test(name) && !isVarFile(name) && !CONFIGURATION.test(name);
}

/** What may start Terraform, and pass it `-var` or `TF_VAR_`. A name with no ending is one, as in `bin/deploy`. */
export function isScript(name: string): boolean {
  if (!name.includes('.')) return !/^[A-Z_-]+$/.test(name);
  return /\.(sh|bash|zsh|ps1|cmd|bat|py|groovy|toml|mk|env|envrc)$|^\.env\.(?!example|sample|template)|^Dockerfile\.|\.Dockerfile$/.test(
    name,
  );
}

/** The files of a repository that are read for their names alone, and not because `file()` asks for them. */
export function isReadByName(name: string): boolean {
  return (
    isConfigurationFile(name) ||
    isVarFile(name) ||
    isTerragruntFile(name) ||
    name === LOCK_FILE ||
    name === SETTINGS_FILE
  );
}

/** Whether an edit of this file could reach a root in a way that its name gives away. */
export function mayFeedRoot(path: string): boolean {
  const name = basename(path);
  return [isConfigurationFile, isVarFile, isStackFile, isTerragruntFile, isDataFile, isScript].some((is) => is(name));
}

/** No search for modules enters these. */
export function isSkippedFolder(name: string): boolean {
  return SKIPPED_FOLDERS.has(name);
}

/** A module's files in loading order. As in OpenTofu, `x.tofu` takes the place of `x.tf`. */
export function configurationFiles(names: readonly string[]): string[] {
  const all = new Set(names.filter(isConfigurationFile));
  const isShadowed = (name: string): boolean =>
    /\.tf(\.json)?$/.test(name) && all.has(name.replace(/\.tf(?=(\.json)?$)/, '.tofu'));
  const loaded = [...all].filter((name) => !isShadowed(name)).sort();
  return [...loaded.filter((name) => !isOverrideFile(name)), ...loaded.filter(isOverrideFile)];
}

/** The var files that Terraform loads unasked, weakest first. */
export function automaticVarFiles(names: readonly string[]): string[] {
  const standard = ['terraform.tfvars', 'terraform.tfvars.json'].filter((name) => names.includes(name));
  return [...standard, ...names.filter(isAutoVarFile).sort()];
}

/** Of those, the ones that are loaded last. */
export function isAutoVarFile(name: string): boolean {
  return /\.auto\.tfvars(\.json)?$/.test(name);
}

/** One that a search for environments may come upon. */
export function isVisibleVarFile(name: string): boolean {
  return isVarFile(name) && !name.startsWith('.');
}

/** What `terraform init` or `steadyplan fetch` installs is not the user's text, and belongs to no revision. */
export function isInstalled(path: string): boolean {
  return ['.terraform', FETCHED_FOLDER].some((name) => `${path}/`.includes(`/${name}/`));
}

/** The file that a folder's settings are in. Only the nearest counts. */
export function settingsFileFor(folder: string, exists: (path: string) => boolean): string | undefined {
  return nearest(folder, SETTINGS_FILE, exists);
}

/** The top of git's working tree around a real path. A worktree or submodule has a `.git` file, not a folder. */
export function workingTreeAround(folder: string, exists: (path: string) => boolean): string | undefined {
  const marker = nearest(folder, '.git', exists);
  return marker && dirname(marker);
}

/** Whether a path leads through a folder that no search enters. Those above `top`, where a search starts, do not count. */
export function isSkipped(path: string, top: string | undefined): boolean {
  return (top !== undefined && isInside(top, path) ? relative(top, path) : path).split('/').some(isSkippedFolder);
}

// Which files Terraform and OpenTofu load, and in what order.

const CONFIGURATION = /\.(tf|tofu)(\.json)?$/;

function isEditorLitter(name: string): boolean {
  return name.startsWith('.') || name.endsWith('~') || (name.startsWith('#') && name.endsWith('#'));
}

export function isConfigurationFile(name: string): boolean {
  return CONFIGURATION.test(name) && !isEditorLitter(name);
}

export function isOverrideFile(name: string): boolean {
  return /(^|_)override$/.test(name.replace(CONFIGURATION, ''));
}

export function isVarFile(name: string): boolean {
  return /\.tfvars(\.json)?$/.test(name);
}

/** In HCL's native syntax, whichever tool reads it. */
export function isHclFile(name: string): boolean {
  return /\.(tf|tofu|tfvars|hcl)$/.test(name);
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
  return [...standard, ...names.filter((name) => /\.auto\.tfvars(\.json)?$/.test(name)).sort()];
}

/** What `terraform init` installs is not the user's text, and belongs to no revision. */
export function isInstalled(path: string): boolean {
  return /\/\.terraform(?:\/|$)/.test(path);
}

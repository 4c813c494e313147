/** A module's `source`, reduced to what identifies it. `repository` is in lower case, as both hosts ignore case. */
export type ModuleSource =
  | { readonly kind: 'registry'; readonly repository: string; readonly subfolder: string }
  | { readonly kind: 'github'; readonly repository: string; readonly subfolder: string; readonly ref?: string };

const REGISTRY = /^(?:registry\.(?:terraform\.io|opentofu\.org)\/)?([\w-]+\/[\w-]+\/\w+)(?:\/\/(.*))?$/i;
const GITHUB =
  /^(?:git::)?(?:(?:https?|ssh|git):\/\/)?(?:[^@/]+@)?(?:www\.)?github\.com(?::\d+\/|[:/])([\w-]+\/[\w.-]+?)(?:\.git)?(?:\/(.*))?$/i;

function normalise(subfolder = ''): string {
  return subfolder
    .split('/')
    .filter((part) => part !== '' && part !== '.')
    .join('/');
}

/** Undefined for local paths, private registries and other hosts, where the same name may be anyone's fork. */
export function parseSource(source: string): ModuleSource | undefined {
  const registry = REGISTRY.exec(source);
  if (registry?.[1]) {
    return { kind: 'registry', repository: registry[1].toLowerCase(), subfolder: normalise(registry[2]) };
  }
  const [address = '', query = ''] = source.split('?', 2);
  const github = GITHUB.exec(address);
  if (!github?.[1]) return undefined;
  const ref = /(?:^|&)ref=([^&]+)/.exec(query)?.[1]?.replace(/%2f/gi, '/');
  return { kind: 'github', repository: github[1].toLowerCase(), subfolder: normalise(github[2]), ref };
}

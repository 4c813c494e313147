/** A module's `source`, reduced to what identifies it. Names are in lower case, as the usual hosts ignore case. */
export type ModuleSource = { readonly kind: 'local'; readonly path: string } | RemoteSource;

export interface RemoteSource {
  readonly kind: 'registry' | 'repository';
  /** Empty for Terraform's and OpenTofu's public registries, which serve the same modules. */
  readonly host: string;
  /** `namespace/name/provider`, or the repository's path on its host. */
  readonly name: string;
  readonly subfolder: string;
  readonly ref: string | undefined;
}

const LOCAL = /^\.\.?([/\\]|$)/;
const REGISTRY = /^(?:([\w-]+(?:\.[\w-]+)+(?::\d+)?)\/)?([\w-]+\/[\w-]+\/\w+)$/;
const REPOSITORY = /^(?:[^@/]+@)?(?:www\.)?([^/:]*)(?::\d+(?=\/))?[:/]?(.*)$/s;
const PUBLIC_REGISTRIES = ['registry.terraform.io', 'registry.opentofu.org'];
/** On these, whatever follows the owner and the repository is a folder. */
const SHORTHAND_HOSTS = ['github.com', 'bitbucket.org'];

export function parseSource(source: string): ModuleSource {
  if (LOCAL.test(source)) return { kind: 'local', path: source };
  const [address = '', query = ''] = source.split('?', 2);
  const bare = address.replace(/^\w+::/, '').replace(/^\w+:\/\//, '');
  const [base = '', ...folders] = bare.split('//');
  const [, registryHost = '', module] = (bare === address && REGISTRY.exec(base.toLowerCase())) || [];
  if (module && !SHORTHAND_HOSTS.includes(registryHost)) {
    const host = PUBLIC_REGISTRIES.includes(registryHost) ? '' : registryHost;
    return { kind: 'registry', host, name: module, subfolder: joined(folders), ref: undefined };
  }
  const [, writtenHost = '', path = ''] = REPOSITORY.exec(base) ?? [];
  const [host, parts] = [writtenHost.toLowerCase(), path.split('/')];
  const inside = SHORTHAND_HOSTS.includes(host) ? parts.splice(2) : [];
  const name = joined(parts)
    .toLowerCase()
    .replace(/\.git$/, '');
  const ref = /(?:^|&)ref=([^&]+)/.exec(query)?.[1]?.replace(/%2f/gi, '/');
  return { kind: 'repository', host, name, subfolder: joined([...inside, ...folders]), ref };
}

function joined(paths: readonly string[]): string {
  return paths
    .flatMap((path) => path.split('/'))
    .filter((part) => part !== '' && part !== '.')
    .join('/');
}

/** Terraform records sources in full, so two spellings can name one thing. */
export function isSameSource(left: string, right: string): boolean {
  return JSON.stringify(parseSource(left)) === JSON.stringify(parseSource(right));
}

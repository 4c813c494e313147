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
const PARTS = /^(?:(\w+)::)?(\w+:\/\/)?([^?]*)\??(.*)$/s;
const REGISTRY = /^(?:([\w-]+(?:\.[\w-]+)+(?::\d+)?)\/)?([\w-]+\/[\w-]+\/\w+)$/;
const REPOSITORY = /^(?:[^@/]+@)?(?:www\.)?([^/:]*)(?::\d+(?=\/))?[:/]?(.*)$/s;
const DEFAULT_REGISTRY = 'registry.terraform.io';
const PUBLIC_REGISTRIES = [DEFAULT_REGISTRY, 'registry.opentofu.org'];
/** The parts of a query that have no say in what is fetched. */
const HOW_TO_FETCH = ['depth', 'sshkey', 'archive', 'aws_profile'];
/** On these, whatever follows the owner and the repository is a folder. */
export const SHORTHAND_HOSTS = ['github.com', 'bitbucket.org'];

/** A source as it is written: `GETTER::ADDRESS//SUBFOLDER?QUERY`. */
export interface SourceParts {
  readonly getter: string | undefined;
  readonly address: string;
  readonly subfolder: string;
  readonly query: string;
}

export function splitSource(source: string): SourceParts {
  const [, getter, scheme = '', path = '', query = ''] = PARTS.exec(source) ?? [];
  const [base = '', ...folders] = path.split('//');
  return { getter, address: scheme + base, subfolder: joined(folders), query };
}

/** The source of a folder below another source's. */
export function withSubfolder(source: string, folder: string): string {
  const { getter, address, subfolder, query } = splitSource(source);
  const below = joined([subfolder, folder]);
  return `${getter ? `${getter}::` : ''}${address}${below && `//${below}`}${query && `?${query}`}`;
}

/** Undefined for an address that is no registry's. The name keeps its case. */
export function registryAddressOf(address: string): { readonly host: string; readonly name: string } | undefined {
  const [, written = DEFAULT_REGISTRY, name] = REGISTRY.exec(address) ?? [];
  const host = written.toLowerCase().replace(/:443$/, '');
  return name && !SHORTHAND_HOSTS.includes(host) ? { host, name } : undefined;
}

export function parseSource(source: string): ModuleSource {
  if (LOCAL.test(source)) return { kind: 'local', path: source };
  const { getter, address, subfolder, query } = splitSource(source);
  const registry = getter === undefined ? registryAddressOf(address) : undefined;
  if (registry) {
    const host = PUBLIC_REGISTRIES.includes(registry.host) ? '' : registry.host;
    return { kind: 'registry', host, name: registry.name.toLowerCase(), subfolder, ref: undefined };
  }
  const [, writtenHost = '', path = ''] = REPOSITORY.exec(address.replace(/^\w+:\/\//, '')) ?? [];
  const [host, parts] = [writtenHost.toLowerCase(), path.split('/')];
  const inside = SHORTHAND_HOSTS.includes(host) ? parts.splice(2) : [];
  const name = joined(parts)
    .toLowerCase()
    .replace(/\.git$/, '');
  return { kind: 'repository', host, name, subfolder: joined([...inside, subfolder]), ref: refIn(query) };
}

export function refIn(query: string): string | undefined {
  return new URLSearchParams(query).get('ref') || undefined;
}

function joined(paths: readonly string[]): string {
  return paths
    .flatMap((path) => path.split('/'))
    .filter((part) => part !== '' && part !== '.')
    .join('/');
}

/** Terraform records sources in full, so two spellings can name one thing. */
export function isSameSource(left: string, right: string): boolean {
  return identityOf(left) === identityOf(right);
}

/** Besides `ref`, a query may pick an archive's version or a Mercurial revision. */
function identityOf(source: string): string {
  const query = [...new URLSearchParams(splitSource(source).query)].filter(([name]) => !HOW_TO_FETCH.includes(name));
  return JSON.stringify([parseSource(source), query.sort()]);
}

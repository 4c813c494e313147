// Where a remote `source` leads, as Terraform reads it, with all that a download needs.

/** A call's `source` and `version`, evaluated. */
export interface RemoteModule {
  readonly source: string;
  readonly version: string | undefined;
}

export type ModuleLocation = (RegistryLocation | GitLocation | HttpLocation) & { readonly subfolder: string };

export interface RegistryLocation {
  readonly kind: 'registry';
  readonly host: string;
  /** `namespace/name/provider`. */
  readonly name: string;
}

export interface GitLocation {
  readonly kind: 'git';
  readonly url: string;
  readonly ref: string | undefined;
}

export interface HttpLocation {
  readonly kind: 'http';
  readonly url: string;
}

const PARTS = /^(?:(\w+)::)?(\w+:\/\/)?([^?]*)\??(.*)$/s;
const REGISTRY = /^(?:([\w-]+(?:\.[\w-]+)+(?::\d+)?)\/)?([\w-]+\/[\w-]+\/\w+)$/;
export const DEFAULT_REGISTRY = 'registry.terraform.io';
/** With no scheme before one of these, whatever follows the owner and the repository is a folder. */
const SHORTHAND_HOSTS = ['github.com', 'bitbucket.org'];
const HOSTED = /^(([^/]+)\/[^/]+\/[^/]+?)(?:\.git)?(\/.*)?$/;
const SCP_STYLE = /^(\w[^@/:]*@)?([^@/:]{2,}):(?!:|\/\/)\/?(.+)$/;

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
function registryAddressOf(address: string): { readonly host: string; readonly name: string } | undefined {
  const [, written = DEFAULT_REGISTRY, name] = REGISTRY.exec(address) ?? [];
  const host = written.toLowerCase().replace(/:443$/, '');
  return name && !SHORTHAND_HOSTS.includes(host) ? { host, name } : undefined;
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

/** A repository's address as a browser shows it, in the form in which Terraform takes it for a repository. */
export function asShorthand(address: string): string {
  const bare = address.replace(/^https:\/\/(?:www\.)?/, '');
  return SHORTHAND_HOSTS.some((host) => bare.startsWith(`${host}/`)) ? bare : address;
}

/** Undefined for a kind of source that we cannot fetch, such as S3 or Mercurial. */
export function locationOf(source: string): ModuleLocation | undefined {
  const { getter, address, subfolder, query } = splitSource(source);
  const registry = getter === undefined ? registryAddressOf(address) : undefined;
  if (registry) return { kind: 'registry', ...registry, subfolder };
  if (getter !== 'git' && /^https?:\/\//.test(address)) {
    const url = query ? `${address}?${query}` : address;
    return getter === undefined || /^https?$/.test(getter) ? { kind: 'http', url, subfolder } : undefined;
  }
  if (getter !== undefined && getter !== 'git') return undefined;
  const ref = refIn(query);
  const [, repository, hoster = '', inside = ''] = HOSTED.exec(address) ?? [];
  if (SHORTHAND_HOSTS.includes(hoster))
    return { kind: 'git', url: `https://${repository}.git`, ref, subfolder: joined([inside, subfolder]) };
  const [, user = '', host, path] = SCP_STYLE.exec(address) ?? [];
  if (host && (getter || user === 'git@')) return { kind: 'git', url: `ssh://${user}${host}/${path}`, ref, subfolder };
  return getter || address.startsWith('git://') ? { kind: 'git', url: address, ref, subfolder } : undefined;
}

/** Any text, less the user names, passwords and queries of its URLs: each can hold a secret. A ref stays. */
export function withoutSecrets(text: string): string {
  return text.replace(/(?<=:\/\/)[^\s/]*@/g, '').replace(/\?(\S*[^\s'":,.])/g, (_, query: string) => {
    const ref = refIn(query);
    return ref ? `?ref=${ref}` : '';
  });
}

/** A module as messages name it. */
export function nameOfModule({ source, version }: RemoteModule): string {
  // A mistyped source may have a space or a slash in its password.
  const name = withoutSecrets(source.replace(/(?<=:\/\/)[^?/]*:[^?]*@/, ''));
  return version === undefined ? name : `${name} ${version}`;
}

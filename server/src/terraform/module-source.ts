// Which module a `source` names, however it is spelled and fetched.
import { DEFAULT_REGISTRY, locationOf, refIn, splitSource } from './module-location';

/** Names are in lower case, as the usual hosts ignore case. */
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
const URL_PARTS = /^(\w+:\/\/)?(?:[^@/]+@)?(?:www\.)?([^/:]*)(?::(\d+)(?=\/))?[:/]*([^?]*?)(?:\.git)?\/*(?:\?.*)?$/s;
const PUBLIC_REGISTRIES = [DEFAULT_REGISTRY, 'registry.opentofu.org'];
const USUAL_PORTS = ['22', '443'];
/** The parts of a query that have no say in what is fetched. */
const HOW_TO_FETCH = ['depth', 'sshkey', 'archive', 'aws_profile'];

export function parseSource(source: string): ModuleSource {
  if (LOCAL.test(source)) return { kind: 'local', path: source };
  const [location, written] = [locationOf(source), splitSource(source)];
  const { subfolder } = location ?? written;
  if (location?.kind === 'registry') {
    const host = PUBLIC_REGISTRIES.includes(location.host) ? '' : location.host;
    return { kind: 'registry', host, name: location.name.toLowerCase(), subfolder, ref: undefined };
  }
  const { host, path } = serverOf(source, location);
  return { kind: 'repository', host, name: path.toLowerCase(), subfolder, ref: refIn(written.query) };
}

function serverOf(source: string, location = locationOf(source)): Record<'scheme' | 'host' | 'port' | 'path', string> {
  const url = location && location.kind !== 'registry' ? location.url : splitSource(source).address;
  const [, scheme = '', host = '', port = '', path = ''] = URL_PARTS.exec(url) ?? [];
  return { scheme, host: host.toLowerCase(), port: USUAL_PORTS.includes(port) ? '' : port, path };
}

/** Terraform records sources in full, so two spellings can name one thing. */
export function isSameSource(left: string, right: string): boolean {
  const [one, other] = [serverOf(left), serverOf(right)];
  // One server has other ports for SSH and for HTTPS.
  return identityOf(left) === identityOf(right) && (one.port === other.port || one.scheme !== other.scheme);
}

/** Besides `ref`, a query may pick an archive's version or a Mercurial revision. In an archive's path, case counts. */
function identityOf(source: string): string {
  const query = [...new URLSearchParams(splitSource(source).query)].filter(([name]) => !HOW_TO_FETCH.includes(name));
  const ignoresCase = ['git', 'registry'].includes(locationOf(source)?.kind ?? '');
  return JSON.stringify([parseSource(source), query.sort(), ignoresCase ? '' : serverOf(source).path]);
}

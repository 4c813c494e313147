// Terraform's service discovery and module registry protocol.
import type { RegistryLocation } from '../../terraform/module-location';
import { compareReleases, isPrerelease, isRelease, parseConstraint } from '../../terraform/versions';
import { MODULES_SERVICE, tokenVariableOf, type CliConfiguration } from './cli-configuration';
import { FetchError } from './fetch-error';
import { get, webUrl, type Credential, type HttpResponse } from './http';
import { absoluteSource } from './web-source';

interface Service {
  readonly host: string;
  readonly url: URL;
  readonly credential: Credential | undefined;
}

const DISCOVERY_PATH = '/.well-known/terraform.json';

export function isOneRelease(constraint: string | undefined): boolean {
  return parseConstraint(constraint ?? '')?.isExact === true;
}

export class Registries {
  private readonly services = new Map<string, Promise<Service>>();

  constructor(
    private readonly configuration: CliConfiguration,
    private readonly signal: AbortSignal,
  ) {}

  /** The newest release that the constraint allows, as `terraform init` chooses it. */
  async releaseFor(module: RegistryLocation, written = '>= 0'): Promise<string> {
    const constraint = parseConstraint(written);
    if (!constraint) throw new FetchError(`${JSON.stringify(written)} is not a version constraint`);
    const { modules } = jsonIn(await this.ask(module, 'versions')) as { modules?: { versions?: unknown }[] };
    const listed = modules?.[0]?.versions;
    if (!Array.isArray(listed)) throw new FetchError(`${module.host} did not answer with a list of versions`);
    const releases = listed
      .map((entry: { version?: unknown } | null) => String(entry?.version))
      .filter(isRelease)
      .sort((a, b) => compareReleases(b, a));
    const chosen = releases.find((each) => constraint.allows(each) && (!isPrerelease(each) || isOneRelease(written)));
    if (chosen) return chosen;
    throw new FetchError(`${module.host} has no such release${releases[0] ? `; its newest is ${releases[0]}` : ''}`);
  }

  /** The source that holds a release. */
  async sourceOf(module: RegistryLocation, release: string): Promise<string> {
    const answer = await this.ask(module, `${release}/download`);
    // OpenTofu's registry answers in the body.
    const source = answer.headers['x-terraform-get'] || jsonIn(answer).location;
    if (typeof source === 'string' && source !== '') return absoluteSource(source, answer.url);
    throw new FetchError(`${module.host} did not say where ${release} is`);
  }

  private async ask({ host, name }: RegistryLocation, question: string): Promise<HttpResponse> {
    const discovery = this.services.get(host) ?? this.discover(host);
    this.services.set(host, discovery);
    const service = await discovery;
    const answer = await get(new URL(`${name}/${question}`, service.url), this.signal, service.credential);
    if (answer.status === 200 || answer.status === 204) return answer;
    throw this.refusal(service, answer, 'has no such module');
  }

  private async discover(host: string): Promise<Service> {
    const url = webUrl(`https://${host}${DISCOVERY_PATH}`);
    if (!url) throw new FetchError(`${host} is not a valid host`);
    const token = this.configuration.tokenFor(host);
    const credentialAt = ({ origin }: URL): Credential | undefined => (token ? { origin, token } : undefined);
    const configured = this.configuration.modulesServiceOf(host);
    if (configured !== undefined) {
      // The user has said that this is where the host is.
      const service = serviceUrl(host, configured, url);
      return { host, url: service, credential: credentialAt(service) };
    }
    const credential = credentialAt(url);
    const answer = await get(url, this.signal, credential);
    if (answer.status !== 200) throw this.refusal({ host, url, credential }, answer, 'is not a module registry');
    return { host, url: serviceUrl(host, jsonIn(answer)[MODULES_SERVICE], answer.url), credential };
  }

  /** A private registry may answer 404 to someone who is not let in. */
  private refusal(service: Service, { status, url }: HttpResponse, notFound: string): FetchError {
    if (![401, 403, 404].includes(status)) return new FetchError(`${url.host} answered with status ${status}`);
    const what = status === 404 ? notFound : `refused the request with status ${status}`;
    return new FetchError(`${service.host} ${what}. ${this.adviceOnToken(service, url)}`);
  }

  private adviceOnToken({ host, credential }: Service, asked: URL): string {
    if (credential?.origin === asked.origin) return 'Its token was sent';
    if (credential)
      return `Its token was not sent to ${asked.origin}, which is another host; a "host" block in Terraform's CLI configuration can allow that`;
    const [unreadable] = this.configuration.unreadable;
    const advice = `If it needs a token, run "terraform login ${host}" or set ${tokenVariableOf(host)}`;
    return unreadable ? `${unreadable} cannot be read or parsed. ${advice}` : advice;
  }
}

function serviceUrl(host: string, written: unknown, base: URL): URL {
  const url = typeof written === 'string' ? webUrl(written, base) : undefined;
  if (!url) throw new FetchError(`${host} is not a module registry`);
  if (!url.pathname.endsWith('/')) url.pathname += '/';
  return url;
}

/** Empty for an answer that is no JSON, so that the caller says what it lacks. */
function jsonIn({ body }: HttpResponse): Record<string, unknown> {
  try {
    return (JSON.parse(body.toString()) as Record<string, unknown> | null) ?? {};
  } catch {
    return {};
  }
}

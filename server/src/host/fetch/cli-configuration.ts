// What Terraform's CLI configuration and environment say of registries: their tokens, and where their services are.
import { domainToASCII } from 'node:url';
import { UnreadableFile } from '../../files/file-source';
import { child } from '../../files/paths';
import { entryNamed } from '../../syntax/key-paths';
import { parseFile } from '../../syntax/parse';
import type { Expression } from '../../syntax/tree';
import { attributeNamed, blocksOfType } from '../../syntax/walk';
import { homeFolder } from '../cache-folder';
import { DiskFiles, toAnalysisPath } from '../disk';
import { quietly } from '../quietly';

export const MODULES_SERVICE = 'modules.v1';
const TOKEN_PREFIX = 'TF_TOKEN_';

export class CliConfiguration {
  /** The files that could not be read, which may hold the token that a registry misses. */
  readonly unreadable: string[] = [];
  private readonly tokens = new Map<string, string>();
  private readonly services = new Map<string, string>();
  private readonly disk = new DiskFiles();

  constructor(env: NodeJS.ProcessEnv) {
    for (const path of this.files(env)) this.read(path);
    for (const [name, token] of Object.entries(env)) {
      if (name.startsWith(TOKEN_PREFIX))
        put(this.tokens, name.slice(TOKEN_PREFIX.length).replaceAll('__', '-').replaceAll('_', '.'), token);
    }
  }

  tokenFor(host: string): string | undefined {
    return this.tokens.get(comparable(host));
  }

  /** From a `host` block, which takes the place of discovery. */
  modulesServiceOf(host: string): string | undefined {
    return this.services.get(comparable(host));
  }

  /** In case a server, or an error of Node's, repeats one. */
  withoutTokens(text: string): string {
    return [...this.tokens.values()].reduce((rest, token) => rest.replaceAll(token, '(token)'), text);
  }

  /** Weakest first: OpenTofu's, then Terraform's. */
  private files(env: NodeJS.ProcessEnv): string[] {
    const named = env.TF_CLI_CONFIG_FILE || env.TERRAFORM_CONFIG;
    if (named) return [toAnalysisPath(named)];
    const isWindows = process.platform === 'win32';
    const home = isWindows ? env.APPDATA : homeFolder();
    if (!home) return [];
    const inHome = (name: string): string => child(toAnalysisPath(home), name);
    const tofu = env.XDG_CONFIG_HOME && child(toAnalysisPath(env.XDG_CONFIG_HOME), 'opentofu');
    return [
      ...(tofu ? [child(tofu, 'tofurc'), ...this.filesIn(tofu)] : []),
      ...(isWindows ? ['tofu.rc', 'terraform.rc'] : ['.tofurc', '.terraformrc']).map(inHome),
      ...this.filesIn(inHome(isWindows ? 'terraform.d' : '.terraform.d')),
    ];
  }

  private filesIn(folder: string): string[] {
    const entries = quietly(() => this.disk.list(folder)) ?? [];
    return entries.filter(({ name }) => /\.tfrc(?:\.json)?$/.test(name)).map(({ name }) => child(folder, name));
  }

  private read(path: string): void {
    try {
      const text = this.disk.read(path) ?? '';
      // Terraform tells JSON by its first character, whatever the file's name.
      if (text.trimStart().startsWith('{')) this.takeJson(text);
      else this.takeHcl(path, text);
    } catch (error) {
      if (!(error instanceof UnreadableFile || error instanceof SyntaxError)) throw error;
      // The parser's message would quote the text.
      this.unreadable.push(path);
    }
  }

  private takeJson(text: string): void {
    const { credentials, host: hosts } = JSON.parse(text) as {
      credentials?: Record<string, { token?: unknown } | null>;
      host?: Record<string, { services?: Record<string, unknown> } | null>;
    };
    for (const [host, entry] of Object.entries(credentials ?? {})) put(this.tokens, host, entry?.token);
    for (const [host, entry] of Object.entries(hosts ?? {}))
      put(this.services, host, entry?.services?.[MODULES_SERVICE]);
  }

  private takeHcl(path: string, text: string): void {
    const { body, errors } = parseFile('configuration.tfrc', text);
    if (errors.length > 0) this.unreadable.push(path);
    for (const { labels, body: inner } of blocksOfType(body, 'credentials'))
      put(this.tokens, labels[0]?.text, literalOf(attributeNamed(inner, 'token')?.value));
    for (const { labels, body: inner } of blocksOfType(body, 'host')) {
      const services = attributeNamed(inner, 'services')?.value;
      const entry = services?.kind === 'object' ? entryNamed(services, MODULES_SERVICE) : undefined;
      put(this.services, labels[0]?.text, literalOf(entry?.value));
    }
  }
}

/** The variable that holds a host's token. */
export function tokenVariableOf(host: string): string {
  return TOKEN_PREFIX + host.replaceAll('-', '__').replaceAll('.', '_');
}

function literalOf(expression: Expression | undefined): unknown {
  return expression?.kind === 'literal' ? expression.value : undefined;
}

function put(table: Map<string, string>, host: string | undefined, value: unknown): void {
  if (host && typeof value === 'string' && value.trim() !== '') table.set(comparable(host), value.trim());
}

function comparable(host: string): string {
  const [name = '', port = '443'] = host.split(':');
  return `${domainToASCII(name)}:${port}`;
}

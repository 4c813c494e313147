// Speaks plugin protocol 5 to a provider, and starts it again after a crash.
import { join } from 'node:path';
import { Client, credentials } from '@grpc/grpc-js';
import protobuf from 'protobufjs';
import type { ResourceMode } from '../../server/src/terraform/address';
import type { ProviderProgram } from '../lab/programs';
import { startProvider } from '../lab/provider-process';
import type { ProviderProcess } from '../lab/provider-process';
import { emptyBlock } from './configuration';
import type { Endpoint } from './isolation';
import { blockFromWire } from './schema';
import type { Block, WireBlock } from './schema';
import { pack, unpack } from './values';
import type { Fields, Step, Value } from './values';

export interface Complaint {
  readonly text: string;
  /** The top-level argument; empty when the provider names none. */
  readonly argument: string;
}

export interface Plan {
  readonly planned: Fields;
  readonly requiresReplace: readonly (readonly Step[])[];
  /** The type is written with the older SDK, not the plugin framework. */
  readonly legacy: boolean;
  /** How often the provider called AWS, in vain, while it planned. */
  readonly awsCalls: number;
}

/** One resource type of a running provider. Either call rejects with ProviderCrash if it brings the provider down. */
export interface ResourceType {
  readonly schema: Block;
  validate(config: Fields): Promise<readonly Complaint[]>;
  plan(prior: Fields, proposed: Fields, config: Fields): Promise<Plan | Complaint>;
}

export class ProviderCrash extends Error {}

interface WirePath {
  readonly steps: readonly { step: 'attribute' | 'key' | 'index'; attribute: string; key: string; index: number }[];
}
interface WireDiagnostics {
  readonly diagnostics: readonly { severity: number; summary: string; detail: string; path: WirePath | null }[];
}
interface WirePlan extends WireDiagnostics {
  readonly planned: { readonly msgpack: Uint8Array };
  readonly requiresReplace: readonly WirePath[];
  readonly legacyTypeSystem: boolean;
}
interface WireSchemas {
  readonly provider: Uint8Array;
  readonly resources: Readonly<Record<string, Uint8Array>>;
  readonly dataSources: Readonly<Record<string, Uint8Array>>;
}

const AWS_SETTINGS = {
  region: 'us-east-1',
  max_retries: 1,
  skip_credentials_validation: true,
  skip_requesting_account_id: true,
  skip_region_validation: true,
};
const SEVERITY_ERROR = 1;
const CALL_TIMEOUT_MS = 300_000;
const messages = protobuf.loadSync(join(import.meta.dirname, 'plugin.proto'));

export class ProviderClient {
  private running?: { readonly process: ProviderProcess; readonly channel: Client };
  private schemas?: WireSchemas;

  constructor(
    private readonly program: ProviderProgram,
    private readonly endpoint: Endpoint,
  ) {}

  async types(): Promise<string[]> {
    return Object.keys((await this.start()).resources).sort();
  }

  /** In the order of the types' names. */
  async *schemasOf(mode: ResourceMode): AsyncGenerator<[type: string, schema: Block]> {
    const { resources, dataSources } = await this.start();
    const schemas = Object.entries(mode === 'managed' ? resources : dataSources);
    for (const [type, bytes] of schemas.sort(([a], [b]) => (a < b ? -1 : 1))) yield [type, decodeSchema(bytes)];
  }

  async resourceType(type: string): Promise<ResourceType> {
    const bytes = (await this.start()).resources[type];
    if (!bytes) throw new Error(`${this.program.name} ${this.program.version} has no resource type ${type}.`);
    return {
      schema: decodeSchema(bytes),
      validate: async (config) => {
        await this.start();
        const request = { type, config: pack(config) };
        return complaintsIn(await this.call('ValidateResourceTypeConfig', 'ValidateRequest', request, 'Diagnostics'));
      },
      plan: async (prior, proposed, config) => {
        await this.start();
        const request = { type, prior: pack(prior), proposed: pack(proposed), config: pack(config) };
        const { requests } = this.endpoint;
        const reply = await this.call<WirePlan>('PlanResourceChange', 'PlanRequest', request, 'PlanReply');
        return complaintsIn(reply)[0] ?? planIn(reply, this.endpoint.requests - requests);
      },
    };
  }

  async stop(): Promise<void> {
    const { running } = this;
    this.running = undefined;
    running?.channel.close();
    await running?.process.stop();
  }

  private async start(): Promise<WireSchemas> {
    if (this.running && this.schemas) return this.schemas;
    const process = await startProvider(this.program, this.endpoint.url);
    const options = { 'grpc.max_receive_message_length': -1, 'grpc.enable_channelz': 0, 'grpc.enable_retries': 0 };
    this.running = { process, channel: new Client(`unix:${process.socket}`, credentials.createInsecure(), options) };
    this.schemas ??= await this.call<WireSchemas>('GetSchema', 'Empty', {}, 'Schemas');

    const settings: Value = this.program.name === 'aws' ? AWS_SETTINGS : {};
    const config = pack({ ...emptyBlock(decodeSchema(this.schemas.provider)), ...settings });
    const [complaint] = complaintsIn(await this.call('Configure', 'ConfigureRequest', { config }, 'Diagnostics'));
    if (complaint) throw new Error(`The provider refused its configuration: ${complaint.text}`);
    return this.schemas;
  }

  private async call<Reply>(method: string, requestType: string, request: object, replyType: string): Promise<Reply> {
    try {
      return await new Promise<Reply>((resolve, reject) => {
        if (!this.running) throw new Error('The provider is not running.');
        this.running.channel.makeUnaryRequest(
          `/tfplugin5.Provider/${method}`,
          (message: object) => Buffer.from(messages.lookupType(requestType).encode(message).finish()),
          (bytes) => messages.lookupType(replyType).decode(bytes) as Reply,
          request,
          { deadline: Date.now() + CALL_TIMEOUT_MS },
          (error, reply) => (reply ? resolve(reply) : reject(error)),
        );
      });
    } catch (cause) {
      const ended = this.running?.process.ended;
      await this.stop();
      const panic = /^panic: .*/m.exec((await ended) ?? '')?.[0];
      throw new ProviderCrash(`The provider crashed in ${method}: ${panic ?? cause}`, { cause });
    }
  }
}

function decodeSchema(bytes: Uint8Array): Block {
  const { block } = messages.lookupType('Schema').decode(bytes) as unknown as { block: WireBlock | null };
  return blockFromWire(block ?? { attributes: [], blocks: [] });
}

function planIn(reply: WirePlan, awsCalls: number): Plan {
  return {
    planned: unpack(reply.planned.msgpack) as Fields,
    requiresReplace: reply.requiresReplace.map(({ steps }) => steps.map((each) => each[each.step])),
    legacy: reply.legacyTypeSystem,
    awsCalls,
  };
}

function complaintsIn({ diagnostics }: WireDiagnostics): Complaint[] {
  return diagnostics
    .filter(({ severity }) => severity === SEVERITY_ERROR)
    .map(({ summary, detail, path }) => ({
      text: `${summary}\n${detail}`,
      argument: path?.steps[0]?.attribute ?? '',
    }));
}

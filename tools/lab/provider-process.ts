// Starts a provider the way Terraform does, through the handshake of hashicorp/go-plugin.
import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { ProviderProgram } from './programs';
import { sealedEnvironment } from './sealed-environment';

export interface ProviderProcess {
  readonly pid: number;
  /** The Unix socket where it serves plugin protocol 5, as gRPC without TLS. */
  readonly socket: string;
  /** Resolves with the end of its standard error once it has ended, for whatever reason. */
  readonly ended: Promise<string>;
  stop(): Promise<void>;
}

/** A public constant of the plugin protocol, by which a provider tells that it was not started by hand. */
const MAGIC_COOKIE = 'd602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2';
const HANDSHAKE = /^1\|5\|unix\|([^|]+)\|grpc\b/;
const HANDSHAKE_TIMEOUT_MS = 180_000;
const KEPT_LOG_LENGTH = 4000;

export async function startProvider(program: ProviderProgram, standinUrl: string): Promise<ProviderProcess> {
  const home = mkdtempSync(join(tmpdir(), 'provider-'));
  const child = spawn(program.path, [], {
    stdio: ['ignore', 'pipe', 'pipe'],
    env: {
      ...sealedEnvironment(home, standinUrl),
      TF_PLUGIN_MAGIC_COOKIE: MAGIC_COOKIE,
      PLUGIN_PROTOCOL_VERSIONS: '5',
      TF_LOG_SDK: 'off',
      TF_LOG_SDK_PROTO: 'off',
      TF_LOG_PROVIDER: 'off',
    },
  });
  const discard = (): void => {
    child.kill('SIGKILL');
    rmSync(home, { recursive: true, force: true });
  };
  process.once('exit', discard);

  let log = '';
  const keep = (text: unknown): void => void (log = `${log}${text}`.slice(-KEPT_LOG_LENGTH));
  child.stderr.on('data', keep);
  child.on('error', keep);
  const ended = new Promise<string>((resolve) =>
    child.once('close', () => {
      process.off('exit', discard);
      discard();
      resolve(log);
    }),
  );
  const stop = async (): Promise<void> => {
    child.kill('SIGKILL');
    await ended;
  };

  const timer = setTimeout(stop, HANDSHAKE_TIMEOUT_MS);
  const firstLine = new Promise<string>((resolve) => createInterface(child.stdout).once('line', resolve));
  const greeting = await Promise.race([firstLine, ended]);
  clearTimeout(timer);
  const socket = HANDSHAKE.exec(greeting)?.[1];
  if (socket === undefined || child.pid === undefined) {
    await stop();
    throw new Error(`${program.path} did not answer the plugin handshake: ${greeting}`);
  }
  return { pid: child.pid, socket, ended, stop };
}

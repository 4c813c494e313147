// Some resource types call AWS while they plan, so the provider runs only where no call can leave the machine.
import { spawnSync } from 'node:child_process';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { networkInterfaces } from 'node:os';

/** Some types look their made-up resource up, and plan on if it does not exist. */
const NOT_FOUND = JSON.stringify({ __type: 'ResourceNotFoundException' });
const RELAUNCHED = 'STEADYPLAN_IN_NAMESPACE';

export function hasOnlyLoopback(interfaces = networkInterfaces()): boolean {
  const addresses = Object.values(interfaces).flatMap((each) => each ?? []);
  return addresses.length > 0 && addresses.every(({ internal }) => internal);
}

/** Runs this same command in a new network namespace, and returns its exit status. */
export function relaunchInNamespace(): number {
  const asRoot = process.getuid?.() === 0 ? [] : ['--user', '--map-root-user'];
  const enter = [...asRoot, '--net', 'sh', '-c', 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"', 'sh'];
  const trial = spawnSync('unshare', [...enter, 'true'], { encoding: 'utf8' });
  if (process.env[RELAUNCHED] || trial.status !== 0) {
    const cause = trial.error?.message ?? (trial.stderr.trim() || 'the new namespace has other interfaces');
    throw new Error(
      `Refusing to run with a network: no namespace with loopback alone could be made (${cause}). ` +
        'Use Linux with unshare and ip (apt-get install util-linux iproute2), or a container with --network none.',
    );
  }
  const command = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  const env = { ...process.env, [RELAUNCHED]: '1' };
  return spawnSync('unshare', [...enter, ...command], { stdio: 'inherit', env }).status ?? 1;
}

export interface Endpoint {
  readonly url: string;
  requests: number;
}

/** Answers every call with an error that the AWS SDK does not retry, as it would a refused connection. */
export async function startRefusingEndpoint(): Promise<Endpoint> {
  const server = createServer();
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const endpoint = { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests: 0 };
  server.on('request', (_request, response) => {
    endpoint.requests++;
    response.writeHead(400).end(NOT_FOUND);
  });
  server.on('connect', (_request, socket) => {
    endpoint.requests++;
    socket.end('HTTP/1.1 400 Bad Request\r\n\r\n');
  });
  server.unref();
  return endpoint;
}

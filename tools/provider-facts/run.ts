// Probes a list of types on several provider processes at once, and reports progress.
import type { ProviderProgram } from '../lab/programs';
import { startRefusingEndpoint } from './isolation';
import type { Entry } from './journal';
import { probe } from './probe';
import type { Probe } from './probe';
import { ProviderClient } from './provider-client';

export interface Run {
  readonly program: ProviderProgram;
  readonly jobs: number;
  /** Chooses from all the types that the provider has. */
  select(types: readonly string[]): readonly string[];
  record(entry: Entry): void;
}

const MAX_COMPLAINT_LENGTH = 300;

/** Returns all the types that the provider has. */
export async function probeTypes({ program, jobs, select, record }: Run): Promise<readonly string[]> {
  const newClient = async (): Promise<ProviderClient> => new ProviderClient(program, await startRefusingEndpoint());
  const first = await newClient();
  const clients = [first, ...(await Promise.all(Array.from({ length: jobs - 1 }, newClient)))];
  try {
    const all = await first.types();
    const queue = [...select(all)];
    const total = queue.length;
    let done = 0;
    const work = async (client: ProviderClient): Promise<void> => {
      for (let type = queue.shift(); type !== undefined; type = queue.shift()) {
        const started = performance.now();
        const result = await probe(await client.resourceType(type));
        record({ type, rows: result.rows, doubts: doubtsIn(result) });
        console.error(`[${++done}/${total}] ${type}: ${progressOf(result, performance.now() - started)}`);
      }
    };
    await Promise.all(clients.map(work));
    return all;
  } finally {
    await Promise.all(clients.map((client) => client.stop()));
  }
}

function progressOf({ rows, calls, crashes }: Probe, elapsedMs: number): string {
  const unresolved = Object.values(rows).filter(([effect]) => effect === 'unknown').length;
  const counts = `${Object.keys(rows).length} arguments, ${unresolved} not known, ${calls} calls`;
  return `${counts}${crashes > 0 ? `, ${crashes} crashes` : ''}, ${(elapsedMs / 1000).toFixed(1)} s`;
}

function doubtsIn({ rows, trials }: Probe): Record<string, string> {
  const doubtful = Object.keys(rows).filter(
    (path) => rows[path]?.[0] === 'may-replace' || rows[path]?.[0] === 'unknown',
  );
  return Object.fromEntries(
    doubtful.map((path) => {
      const own = trials.filter(({ edit }) => edit.argument.path === path);
      const answers = new Set(
        own.map(({ edit, answer, askedAws }) => `${edit.name}: ${answer}${askedAws ? ' after asking AWS' : ''}`),
      );
      const complaint = own.find((trial) => trial.complaint)?.complaint?.replace(/\s+/g, ' ') ?? '';
      return [path, `${[...answers].join(', ')}. ${complaint.slice(0, MAX_COMPLAINT_LENGTH)}`.trim()];
    }),
  );
}

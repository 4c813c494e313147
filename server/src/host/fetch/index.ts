// Fetches all that some roots call. A module's own calls are known only once it is at hand, so this goes in rounds.
import { editionOf, recordName } from '../../terraform/module-cache';
import { nameOfModule, type RemoteModule } from '../../terraform/module-location';
import { Fetcher, type FetchOutcome } from './fetcher';

export interface FetchResult {
  readonly kind: FetchOutcome['kind'];
  /** A sentence that names the module, and holds no secret. */
  readonly message: string;
}

export interface FetchRequest {
  readonly cache: string;
  /** The remote modules in sight, with the cache as it is now. */
  readonly modules: () => Promise<readonly RemoteModule[]>;
  readonly signal: AbortSignal;
  readonly onStart?: (module: string) => void;
  readonly onResult?: (result: FetchResult) => void;
}

const AT_ONCE = 4;

export async function fetchModules(request: FetchRequest): Promise<FetchResult[]> {
  const { cache, modules, signal, onStart, onResult } = request;
  const fetcher = new Fetcher(cache, signal);
  const results: FetchResult[] = [];
  const seen = new Set<string>();
  const isNew = (module: RemoteModule): boolean => {
    const key = recordName(module) ?? module.source;
    return !seen.has(key) && Boolean(seen.add(key));
  };
  const work = async (queue: RemoteModule[]): Promise<void> => {
    for (let module = queue.shift(); module && !signal.aborted; module = queue.shift()) {
      onStart?.(nameOfModule(module));
      const outcome = await fetcher.fetch(module);
      const result = { kind: outcome.kind, message: describe(nameOfModule(module), outcome) };
      results.push(result);
      onResult?.(result);
    }
  };
  while (!signal.aborted) {
    const queue = (await modules()).filter(isNew);
    if (queue.length === 0) break;
    await Promise.all(Array.from({ length: AT_ONCE }, () => work(queue)));
  }
  return results;
}

function describe(name: string, outcome: FetchOutcome): string {
  switch (outcome.kind) {
    case 'fetched':
      return `Fetched ${name} (${editionOf(outcome.record)}).`;
    case 'current':
      return `Already had ${name} (${editionOf(outcome.record)}).`;
    case 'moved':
      return `Updated ${name} from ${editionOf(outcome.earlier)} to ${editionOf(outcome.record)}.`;
    case 'unsupported':
      return `Left out ${name}: ${outcome.cause}. Run "terraform init", or name a checkout in .steadyplan.json.`;
    case 'failed':
      return `Could not fetch ${name}: ${outcome.cause.replace(/\.$/, '')}.`;
  }
}

/** The module is not in the cache afterwards. */
export function isMissed({ kind }: FetchResult): boolean {
  return kind === 'failed' || kind === 'unsupported';
}

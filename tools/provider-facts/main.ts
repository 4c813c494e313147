// Regenerates data/aws, data/random and data/null from the provider binaries. See docs/provider-facts.md.
import { parseArgs } from 'node:util';
import { providerOf, PROVIDERS } from '../../server/src/providers/data-files';
import type { ProviderName } from '../../server/src/providers/data-files';
import { findProvider } from '../lab/programs';
import { differencesIn, readProviderData, writeProviderData } from './data-files';
import { figuresOf } from './figures';
import { hasOnlyLoopback, relaunchInNamespace } from './isolation';
import { Journal, journalFile } from './journal';
import { failedExamples } from './overlay-examples';
import { probeTypes } from './run';
import { NODE_GROUP_DEPENDENCIES, seededSample } from './sample';
import { differencesInSensitive, writeSensitive } from './sensitive';

interface Options {
  /** Empty for all of them, or for the sample. */
  readonly types: readonly string[];
  readonly jobs: number;
  readonly seed: string;
}

const USAGE = 'Usage: npm run provider-facts -- [--check [--seed TEXT] | --sensitive] [--jobs N] [TYPE...]';
const SAMPLE_SIZE = 40;

async function generate(provider: ProviderName, { types, jobs }: Options): Promise<boolean> {
  const program = findProvider(provider);
  const shipped = readProviderData(provider);
  if (types.length > 0 && shipped && shipped.version !== program.version) {
    throw new Error(
      `data/${provider} is from ${shipped.version}, not ${program.version}. Name no type, to regenerate all.`,
    );
  }
  const file = journalFile(provider, program.version);
  const journal = new Journal(file);
  console.error(`${provider} ${program.version}: ${journal.entries.size} types are already in ${file}`);
  const select = (all: readonly string[]): string[] =>
    (types.length > 0 ? types : all).filter((type) => !journal.entries.has(type));
  await probeTypes({ program, jobs, select, record: (entry) => journal.add(entry) });

  const generated = Object.fromEntries([...journal.entries].map(([type, { rows }]) => [type, rows]));
  const data = { version: program.version, types: { ...(types.length > 0 && shipped?.types), ...generated } };
  writeProviderData(provider, data);
  await writeSensitive(provider, program);
  console.log(provider, figuresOf(data.types));
  return true;
}

async function check(provider: ProviderName, { types, jobs, seed }: Options): Promise<boolean> {
  const program = findProvider(provider);
  const shipped = readProviderData(provider);
  const differences: string[] = [];
  const sample = (all: readonly string[]): string[] => [
    ...new Set([
      ...NODE_GROUP_DEPENDENCIES.filter((type) => all.includes(type)),
      ...seededSample(all, seed, SAMPLE_SIZE),
    ]),
  ];
  const all = await probeTypes({
    program,
    jobs,
    select: (all) => (types.length > 0 ? types : sample(all)),
    record: ({ type, rows }) => differences.push(...differencesIn(type, shipped?.types[type], rows)),
  });
  if (shipped?.version !== program.version || String(all) !== String(Object.keys(shipped.types).sort())) {
    differences.push(`data/${provider} does not list the types of release ${program.version}.`);
  }
  differences.push(...(await differencesInSensitive(provider, program)));
  if (provider === 'aws' && types.length === 0) differences.push(...(await failedExamples(program)));
  console.log(differences.join('\n') || `data/${provider} agrees with release ${program.version}.`);
  if (differences.length > 0) console.log('To regenerate the data, run: npm run provider-facts');
  return differences.length === 0;
}

async function main(): Promise<number> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      check: { type: 'boolean' },
      sensitive: { type: 'boolean' },
      jobs: { type: 'string', default: '2' },
      seed: { type: 'string', default: '1' },
    },
  });
  if (!/^[1-9]\d?$/.test(values.jobs)) throw new Error(`--jobs takes a number from 1 to 99. ${USAGE}`);
  const foreign = positionals.find((type) => !providerOf(type));
  if (foreign !== undefined) throw new Error(`"${foreign}" is no type of ${PROVIDERS.join(', ')}. ${USAGE}`);
  if (!hasOnlyLoopback()) return relaunchInNamespace();

  let status = 0;
  for (const provider of PROVIDERS) {
    const types = positionals.filter((type) => providerOf(type) === provider);
    if (positionals.length > 0 && types.length === 0) continue;
    const options = { types, jobs: Number(values.jobs), seed: values.seed };
    if (values.sensitive && !values.check) await writeSensitive(provider, findProvider(provider));
    else if (!(await (values.check ? check : generate)(provider, options))) status = 1;
  }
  return status;
}

main().then(
  (status) => process.exit(status),
  (error: Error) => {
    console.error(error.message);
    process.exit(2);
  },
);

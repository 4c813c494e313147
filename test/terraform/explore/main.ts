// npm run explore: long runs of the composing generator, the table of unknowns and the property of fixes.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { lazy } from '../../../server/src/text/caching';
import { composeEdits } from '../composed/compose';
import { composeFaults, composeOpenFaults } from '../composed/faults';
import { tryFixes } from '../composed/fix-trial';
import type { History } from '../agreement/verdicts';
import { generateEdits } from '../differential/generate';
import { unknownHistories } from '../unknowns/histories';
import { writeCase } from './folders';
import { inLab } from './lab';
import { opened, record, type RecordedHistory } from '../agreement/recording';
import { explanationsOf, faultsIn, figuresOfWhy } from '../agreement/explanations';
import { complaints, figures, replay } from '../agreement/replay';

const USAGE = `npm run explore -- [WHAT] [OPTIONS]

  --edits N       Compose N edits (the default, with 200)
  --differential  Run the edits of the differential generator
  --functions     Run the table of unknown values
  --fixes N       Try the bulk fixes on N faulty configurations
  --replay FILE   Judge a recording with the present source, without Terraform

  --seed N        By default, a fresh one
  --aws 3|6       The provider's major version (3)
  --state         Judge with the state as well as the baseline
  --state-alone   Judge with the state and no baseline
  --open          Keep some of the values from Steadyplan, as the seed picks
  --why           Judge what "why" says of each real plan instead
  --only REGEX    Only the histories whose title matches
  --all           Print every verdict, not only the wrong ones
  --record FILE   Save what Terraform did, for --replay
  --out FOLDER    Write each failing history there`;

const { values: options } = parseArgs({
  options: {
    edits: { type: 'string', default: '200' },
    differential: { type: 'boolean' },
    functions: { type: 'boolean' },
    fixes: { type: 'string' },
    replay: { type: 'string' },
    seed: { type: 'string', default: String(Date.now() % 1e9) },
    aws: { type: 'string', default: '3' },
    only: { type: 'string', default: '' },
    state: { type: 'boolean' },
    'state-alone': { type: 'boolean' },
    open: { type: 'boolean' },
    why: { type: 'boolean' },
    all: { type: 'boolean' },
    record: { type: 'string' },
    out: { type: 'string' },
    help: { type: 'boolean' },
  },
});

const isWanted = ({ title }: { title: string }) => new RegExp(options.only).test(title);
const knowledge = () => (options['state-alone'] ? 'state' : options.state ? 'baseline and state' : 'baseline');
const toolchain = () => ({ program: 'terraform', awsMajor: wholeNumber('aws') }) as const;

function wholeNumber(name: 'edits' | 'fixes' | 'seed' | 'aws'): number {
  if (!/^\d+$/.test(options[name] ?? '')) throw new Error(`--${name} takes a whole number.`);
  return Number(options[name]);
}

const seed = lazy((): number => {
  console.log(`Seed ${wholeNumber('seed')}`);
  return wholeNumber('seed');
});

function wanted<T extends { title: string }>(all: readonly T[]): T[] {
  if (!all.some(isWanted)) throw new Error('There is no history to run.');
  return all.filter(isWanted);
}

function tell(title: string, lines: readonly string[]): void {
  if (lines.length > 0) console.log(`${[title, ...lines].join('\n    ')}\n`);
}

function fail(title: string, configurations: Parameters<typeof writeCase>[1], lines: readonly string[]): void {
  process.exitCode = 1;
  const name = /^\w+/.exec(title)?.[0] ?? `operator-${Buffer.from(title).toString('hex')}`;
  if (options.out) writeCase(join(options.out, name), configurations, [title, ...lines]);
}

function run(histories: readonly History[]): Promise<RecordedHistory[]> {
  return inLab(
    toolchain(),
    histories,
    (newSite, history) => record(newSite(history), history),
    (done) => {
      console.error(`${done.length} of ${histories.length} histories`);
      // After each round, so that a run that is cut short leaves what it had.
      if (options.record) writeFileSync(options.record, JSON.stringify(done));
    },
  );
}

function histories(): History[] {
  if (options.functions) return unknownHistories();
  return options.differential ? generateEdits(seed()) : composeEdits(seed(), wholeNumber('edits'));
}

async function exploreEdits(): Promise<void> {
  const recorded = options.replay
    ? wanted<RecordedHistory>(JSON.parse(readFileSync(options.replay, 'utf8')))
    : await run(wanted(histories()));
  if (options.why) return exploreWhy(recorded);
  const opening = options.open ? seed() : undefined;
  const judged = recorded.map((each) => replay(opening === undefined ? each : opened(each, opening), knowledge()));
  for (const history of judged) {
    tell(history.title, complaints(history, options.all));
    if (complaints(history).length === 0) continue;
    const { before, after, outcome } = history.steps.at(-1)!;
    const plan = outcome.changes.map(({ address, effect, replacedBy }) => `${address}: ${effect} ${replacedBy}`.trim());
    fail(history.title, { before, after }, [...complaints(history), '', 'The real plan:', ...plan]);
  }
  console.log(figures(judged));
}

function exploreWhy(recorded: readonly RecordedHistory[]): void {
  const all = recorded.flatMap((history) => {
    const explanations = explanationsOf(history);
    const { before, after } = history.steps.at(-1)!;
    tell(history.title, faultsIn(explanations, options.all));
    if (faultsIn(explanations).length > 0) fail(history.title, { before, after }, faultsIn(explanations));
    return explanations;
  });
  console.log(figuresOfWhy(all));
}

async function exploreFixes(): Promise<void> {
  if (options.record || options.replay)
    throw new Error('Fixes cannot be recorded: what is planned depends on the source.');
  const faults = wanted((options.open ? composeOpenFaults : composeFaults)(seed(), wholeNumber('fixes')));
  const trials = (await inLab(toolchain(), faults, tryFixes)).flat();
  for (const { title, level, before, after, harms } of trials.filter((trial) => trial.harms.length > 0)) {
    tell(`${title} (${level})`, harms);
    fail(`${level}_${title}`, { before, after }, harms);
  }
  console.log(`Faulty configurations: ${faults.length}\nBulk fixes: ${trials.length}`);
  console.log(`Harmful: ${trials.filter(({ harms }) => harms.length > 0).length}`);
}

if (options.help) console.log(USAGE);
else {
  (options.fixes ? exploreFixes() : exploreEdits()).catch((error: unknown) => {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 2;
  });
}

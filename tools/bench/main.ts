// npm run bench [-- check scaling edit hover memory]: measures Steadyplan beside tflint. docs/performance.md has the method.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { findProgram } from '../lab/programs';
import { CLI, medianTimes, peakMegabytes, percentile, type Command } from './commands';
import { below, generateRoot, linesIn, writeRepository, type Files, type RootShape } from './trees';
import { Typist } from './typist';

const LARGE_ROOT: RootShape = { lines: 10_000, groups: 50 };
const MONOREPO_LINES = 500_000;
const EDITS = { ours: 200, tflint: 20, endurance: 10_000 };
/** About the time between two keystrokes of a fast typist. */
const PAUSE_MS = 80;

const tflint = findProgram('tflint');
const CHECK: Command = [process.execPath, CLI, 'check', '--fail-on', 'never'];
const SERVER: Command = [process.execPath, CLI, 'lsp', '--stdio'];
const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'steadyplan-bench-')));
let missed = 0;

function repository(files: Files): string {
  return writeRepository(mkdtempSync(join(scratch, 'tree-')), files);
}

function row(measure: string, result: string, target: string, isMet: boolean): void {
  if (!isMet) missed++;
  console.log(`| ${measure} | ${result} | ${target} | ${isMet ? 'met' : 'missed'} |`);
}

const ms = (time: number): string => `${time.toFixed(0)} ms`;

function faster(measure: string, ours: number, theirs: number, target: number): void {
  const result = `${ms(ours)} against ${ms(theirs)}: ${(theirs / ours).toFixed(1)} times faster`;
  row(measure, result, target === 1 ? 'no slower' : `${target} times`, theirs / ours >= target);
}

function benchCheck(): void {
  const sizes = [
    ['`check`, 10,000-line root', LARGE_ROOT, 4],
    ['`check`, one small module', { lines: 0, groups: 1 }, 1],
  ] as const;
  for (const [measure, shape, target] of sizes) {
    const folder = repository(generateRoot(shape));
    const [ours = NaN, theirs = NaN] = medianTimes(11, [CHECK, folder], [[tflint.path, '--force'], folder]);
    faster(measure, ours, theirs, target);
  }
}

function benchScaling(): void {
  const axes: [string, (factor: number) => RootShape][] = [
    ['lines (10,000 to 100,000)', (factor) => ({ lines: 10_000 * factor, groups: 50 })],
    ['groups (200 to 2,000)', (factor) => ({ lines: 0, groups: 200 * factor })],
    ['module calls (500 to 5,000)', (factor) => ({ lines: 0, groups: 0, calls: 500 * factor })],
  ];
  for (const [axis, shapeAt] of axes) {
    const [small = '', large = ''] = [1, 10].map((factor) => repository(generateRoot(shapeAt(factor))));
    const [smallTime = NaN, largeTime = NaN] = medianTimes(3, [CHECK, small], [CHECK, large]);
    const [time, memory] = [largeTime / smallTime, peakMegabytes(CHECK, large) / peakMegabytes(CHECK, small)];
    const result = `${time.toFixed(1)} times the time, ${memory.toFixed(1)} times the memory`;
    row(`Ten times the ${axis}`, result, 'at most 12 times', time <= 12 && memory <= 12);
  }
}

async function withTypist<T>(
  command: Command,
  workspace: string,
  root: string,
  use: (typist: Typist) => Promise<T>,
): Promise<T> {
  const typist = new Typist(command, workspace, root);
  try {
    await typist.open(command === SERVER);
    return await use(typist);
  } finally {
    typist.close();
  }
}

function slowEdit(command: Command, workspace: string, root = workspace): Promise<number> {
  const edits = command === SERVER ? EDITS.ours : EDITS.tflint;
  return withTypist(command, workspace, root, async (typist) => percentile(await typist.type(edits, PAUSE_MS), 0.95));
}

function monorepo(): [workspace: string, root: string] {
  const files = below('live/main', generateRoot(LARGE_ROOT));
  const team = generateRoot({ lines: 2000, groups: 5, calls: 5 });
  const teams = Math.ceil((MONOREPO_LINES - linesIn(files)) / linesIn(team));
  for (let index = 0; index < teams; index++) {
    for (const [path, text] of below(`live/team-${index}`, team)) files.set(path, text);
  }
  const workspace = repository(files);
  return [workspace, join(workspace, 'live/main')];
}

async function benchEdit(): Promise<void> {
  const compared = async (measure: string, shape: RootShape): Promise<number> => {
    const folder = repository(generateRoot(shape));
    const ours = await slowEdit(SERVER, folder);
    faster(measure, ours, await slowEdit([tflint.path, '--langserver'], folder), 20);
    return ours;
  };
  const alone = await compared('Edit to diagnostics, 10,000 lines, 50 resources, p95', LARGE_ROOT);
  await compared('The same with 50 entries of the EKS module', { ...LARGE_ROOT, groups: 0, moduleEntries: 50 });
  const inside = await slowEdit(SERVER, ...monorepo());
  const result = `${ms(inside)}: ${(inside / alone).toFixed(2)} times`;
  row('The first of those edits in a 500,000-line monorepo', result, 'at most 1.5 times', inside <= 1.5 * alone);
}

async function benchHover(): Promise<void> {
  const typist = new Typist(SERVER, ...monorepo());
  // Long enough for the server to take up its background work again in between.
  const times = await typist.hoverDuringScan(450).finally(() => typist.close());
  const [median, worst] = [percentile(times, 0.5), Math.max(...times)];
  const result = `median ${ms(median)}, worst ${ms(worst)} of ${times.length}`;
  row('A hover while the monorepo is scanned', result, 'under 100 ms', worst < 100);
}

async function benchMemory(): Promise<void> {
  await withTypist(SERVER, ...monorepo(), async (typist) => {
    const samples = [typist.residentMegabytes()];
    for (let done = 0; done < EDITS.endurance; done += 100) {
      await typist.type(100, 0);
      samples.push(typist.residentMegabytes());
    }
    // The first tenth lets the heap find its size.
    const [early, late] = [samples.slice(10, 30), samples.slice(-20)].map((each) => percentile(each, 0.5)) as [
      number,
      number,
    ];
    const peak = Math.max(...samples);
    const result = `at most ${peak.toFixed(0)} MB; ${early.toFixed(0)} MB early and ${late.toFixed(0)} MB late`;
    row(
      'Server memory in the monorepo, over 10,000 edits',
      result,
      'under 300 MB, and flat',
      peak < 300 && late < early * 1.1,
    );
  });
}

const PARTS: Readonly<Record<string, () => void | Promise<void>>> = {
  check: benchCheck,
  scaling: benchScaling,
  edit: benchEdit,
  hover: benchHover,
  memory: benchMemory,
};

async function main(names: readonly string[]): Promise<void> {
  const unknown = names.find((name) => !Object.hasOwn(PARTS, name));
  if (unknown !== undefined)
    throw new Error(`There is no part "${unknown}". The parts are ${Object.keys(PARTS).join(', ')}.`);
  console.log(`Node ${process.version}, tflint ${tflint.version}, ${cpus().length} cores of ${cpus()[0]?.model}\n`);
  console.log('| Measure | Result | Target | |\n| --- | --- | --- | --- |');
  for (const name of names.length > 0 ? names : Object.keys(PARTS)) await PARTS[name]?.();
  process.exitCode = missed > 0 ? 1 : 0;
}

void main(process.argv.slice(2)).finally(() => rmSync(scratch, { recursive: true, force: true }));

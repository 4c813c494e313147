// Finds out, for one resource type, what changing each argument does.
import type { ArgumentRow } from '../../server/src/knowledge/provider-argument';
import type { Settings } from './configuration';
import { editsOf } from './edits';
import type { Edit } from './edits';
import { Planner } from './planner';
import type { ResourceType } from './provider-client';
import { Samples } from './samples';
import { argumentsOf, depthOf } from './schema';
import type { Argument, Attribute } from './schema';
import { Trials } from './trials';
import type { Trial } from './trials';
import { rowsFrom } from './verdicts';

export interface Probe {
  readonly rows: Readonly<Record<string, ArgumentRow>>;
  readonly trials: readonly Trial[];
  readonly calls: number;
  readonly crashes: number;
}

const MAX_LESSONS = 4;
const MAX_BASES = 80;

export async function probe(resource: ResourceType): Promise<Probe> {
  const all = argumentsOf(resource.schema);
  const attributes = all.filter((each): each is Attribute => each.kind === 'attribute' && !each.writeOnly);
  const samples = new Samples();
  const planner = new Planner(resource, samples);
  await learnSamples(attributes, samples, planner);

  const trials = new Trials(planner);
  const edits = all.flatMap((argument) => editsOf(argument, samples));
  if (await findBase(edits, planner)) {
    for (const batch of batchesOf(edits)) await trials.together(batch);
    for (const edit of worthRepeatingAlone(edits, trials.all)) await trials.alone(edit);
  } else {
    // Records the provider's reason.
    for (const edit of edits.slice(0, 1)) await trials.alone(edit);
  }

  const rows = rowsFrom(all, trials.all, planner.legacy);
  return { rows, trials: trials.all, calls: planner.calls, crashes: planner.crashes };
}

async function learnSamples(attributes: readonly Attribute[], samples: Samples, planner: Planner): Promise<void> {
  for (let lesson = 0; lesson < MAX_LESSONS; lesson++) {
    const everything = new Map(attributes.map(({ path, type }) => [path, samples.value(path, type, 0)]));
    const complaints = await planner.validate(everything);
    // Their order differs from run to run, and the last word on an argument wins.
    const sorted = complaints.toSorted((a, b) => (a.text < b.text ? -1 : 1));
    if (!sorted.map((complaint) => samples.learn(complaint)).includes(true)) return;
  }
}

/** Some types will not plan with their required arguments alone. One more value is often all they need. */
async function findBase(edits: readonly Edit[], planner: Planner): Promise<boolean> {
  const candidates: Settings[] = edits
    .filter(({ name }) => /^(set|add|change)/.test(name))
    .sort((a, b) => depthOf(a.argument.path) - depthOf(b.argument.path))
    .map(({ argument, to }) => new Map([[argument.path, to]]));
  for (const base of [new Map(), ...candidates.slice(0, MAX_BASES)]) {
    planner.base = base;
    if (!('text' in (await planner.change(new Map(), new Map())))) return true;
  }
  planner.base = new Map();
  return false;
}

/** Blocks of different depths go in different batches, since one could hold the other. */
function batchesOf(edits: readonly Edit[]): Edit[][] {
  const batches = new Map<string, Edit[]>();
  for (const edit of edits) {
    const key = edit.argument.kind === 'block' ? `${edit.name} at ${depthOf(edit.argument.path)}` : edit.name;
    batches.set(key, [...(batches.get(key) ?? []), edit]);
  }
  return [...batches.values()];
}

/** One argument can decide what another does, or hide its change. */
function worthRepeatingAlone(edits: readonly Edit[], trials: readonly Trial[]): Edit[] {
  const answered = trials.filter(({ answer }) => answer === 'replace' || answer === 'update');
  const resolved = new Set<Argument>(answered.map(({ edit }) => edit.argument));
  return edits.filter(({ argument, name }) =>
    resolved.has(argument)
      ? name === 'change' && depthOf(argument.path) === 1
      : /^(change|set|add|unknown)$/.test(name),
  );
}

import type { Bench, Result } from './bench';
import { printed, type Settings, type Trial } from './calls';

export interface Tally {
  calls: number;
  values: number;
  findings: number;
  ignoredInputs: number;
  plans: number;
  harmlessInputs: number;
}

type Pair = readonly [real: Result, described: Result];

/** Every way in which the description and the real source disagree over one trial, a line each. */
export function* differencesIn(bench: Bench, { base, edits, standsIn }: Trial, tally: Tally): Generator<string> {
  if (!bench.accepts(base)) return;
  const runReal = (settings: Settings): Result => bench.run('real', settings, standsIn);
  const run = (settings: Settings): Pair => [runReal(settings), bench.run('described', settings, standsIn)];
  const before = run(base);
  for (const settings of [base, ...edits.map((edit) => ({ ...base, ...edit }))]) {
    if (!bench.accepts(settings)) continue;
    const [real, described] = settings === base ? before : run(settings);
    tally.calls++;
    tally.values += real.values.size;
    tally.findings += real.findings.length;
    tally.ignoredInputs += described.ignored.length;
    const found = [
      ...unequal(real.values, described.values),
      ...unequalEdits(before, [real, described]),
      ...unequal(asTable(real.findings), asTable(described.findings)),
      ...described.ignored
        .filter((input) => input in settings && !isSame(real, runReal(without(settings, input))))
        .map((input) => `${input} is called ignored, but has an effect`),
    ];
    for (const difference of found) yield `${difference}\n      with ${printed(settings)}`;
  }
}

export function unequal(real: ReadonlyMap<string, string>, described: ReadonlyMap<string, string>): string[] {
  return [...new Set([...real.keys(), ...described.keys()])]
    .filter((key) => real.get(key) !== described.get(key))
    .map((key) => `${key}: really ${real.get(key) ?? 'absent'}, described as ${described.get(key) ?? 'absent'}`);
}

function unequalEdits([realBefore, describedBefore]: Pair, [real, described]: Pair): string[] {
  const changed = (before: Result, after: Result): Map<string, string> =>
    new Map(
      [...after.standIns]
        .filter(([key, value]) => before.standIns.has(key) && before.standIns.get(key) !== value)
        .map(([key]) => [`a change of ${key}`, 'present']),
    );
  return unequal(changed(realBefore, real), changed(describedBefore, described));
}

function asTable(findings: readonly string[]): Map<string, string> {
  return new Map(findings.map((finding) => [finding, 'found']));
}

function isSame(left: Result, right: Result): boolean {
  return unequal(left.values, right.values).length + unequal(left.standIns, right.standIns).length === 0;
}

function without(settings: Settings, input: string): Settings {
  return Object.fromEntries(Object.entries(settings).filter(([name]) => name !== input));
}

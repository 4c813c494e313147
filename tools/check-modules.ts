// Holds the descriptions under data/modules to the real source of the modules. See docs/modules.md.
import { parseArgs } from 'node:util';
import { Bench, INSTALLED } from './check-modules/bench';
import { FAMILIES } from './check-modules/calls';
import { Checkout } from './check-modules/checkout';
import { differencesIn, type Tally } from './check-modules/differences';
import { releasesToCheck } from './check-modules/releases';

const USAGE = 'Usage: npm run check:modules -- CHECKOUT [CONSTRAINT...]    for example: ../terraform-aws-eks "~> 21.0"';

function check(folder: string, constraints: readonly string[]): number {
  const checkout = new Checkout(folder);
  const tally: Tally = { calls: 0, values: 0, findings: 0, ignoredInputs: 0 };
  const releases = new Set<string>();
  let count = 0;
  for (const family of FAMILIES) {
    for (const [release, commit] of releasesToCheck(family, constraints)) {
      const tag = checkout.tagOf(release, commit);
      if (!tag) continue;
      const bench = new Bench(family, release, checkout.filesAt(tag, INSTALLED));
      const differences = family.trials.flatMap((trial) => [...differencesIn(bench, trial, tally)]);
      console.log(`${family.name} ${release}: ${differences.length === 0 ? 'same' : 'DIFFERENT'}`);
      for (const difference of differences) console.log(`  ${difference}`);
      releases.add(release);
      count += differences.length;
    }
  }
  if (tally.calls === 0) throw new Error(`${folder} has the tag of none of the known releases asked for.`);
  console.log(
    `${releases.size} releases, ${tally.calls} calls, ${tally.values} values, ${tally.findings} findings, ` +
      `${tally.ignoredInputs} ignored inputs: ${count} differences.`,
  );
  return count === 0 ? 0 : 1;
}

try {
  const [folder, ...constraints] = parseArgs({ allowPositionals: true }).positionals;
  if (folder === undefined) throw new Error(USAGE);
  process.exitCode = check(folder, constraints);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 2;
}

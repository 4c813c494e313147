// npm run fuzz -- [--seconds 120] [--seed N] [FILE...]
// Compares the parser with HashiCorp's on generated and mutated text. Files are compared too, and then mutated.
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import fc from 'fast-check';
import { generatedFile, mutated, noise } from './fuzz/generators';
import { checkAgainstReference, checkSoundTree } from './fuzz/properties';

/** Mutating a long file spends the time on the lines that did not change. */
const LONGEST_MUTATED = 4000;

const { values, positionals: paths } = parseArgs({
  allowPositionals: true,
  options: { seconds: { type: 'string', default: '120' }, seed: { type: 'string', default: String(Date.now() % 1e9) } },
});
const tally = { valid: 0, invalid: 0 };

async function check(text: string): Promise<void> {
  checkSoundTree(text);
  // A lone surrogate cannot reach the other parser, which reads UTF-8.
  tally[(await checkAgainstReference(Buffer.from(text).toString())) ? 'valid' : 'invalid']++;
}

async function main(): Promise<void> {
  const [seconds, seed] = [Number(values.seconds), Number(values.seed)];
  if (!(seconds > 0) || !Number.isInteger(seed)) throw new Error('--seconds and --seed take numbers.');
  const samples: string[] = [];
  for (const path of paths) {
    const text = readFileSync(path, 'utf8');
    await check(text).catch((error: unknown) => {
      console.error(`${path}: ${String(error)}`);
      process.exitCode = 1;
    });
    if (text.length <= LONGEST_MUTATED) samples.push(text);
  }
  if (paths.length > 0) console.log(`${tally.valid + tally.invalid} of ${paths.length} files agree.`);

  const originals = samples.length > 0 ? fc.oneof(generatedFile, fc.constantFrom(...samples)) : generatedFile;
  const texts = fc.oneof(generatedFile, { arbitrary: mutated(originals), weight: 4 }, noise);
  const settings = { seed, numRuns: Infinity, interruptAfterTimeLimit: seconds * 1000 };
  const result = await fc.check(fc.asyncProperty(texts, check), settings);
  if (result.counterexample) {
    console.error(`Seed ${seed} fails on ${JSON.stringify(result.counterexample[0])}\n${String(result.errorInstance)}`);
    process.exitCode = 1;
  } else console.log(`Seed ${seed}: the parsers agree on ${tally.valid} valid and ${tally.invalid} invalid texts.`);
}

main().catch((error: unknown) => {
  console.error(String(error));
  process.exitCode = 2;
});

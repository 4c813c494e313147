import fc from 'fast-check';
import { expect, test } from 'vitest';
import { generatedFile, mutated, noise } from '../../tools/fuzz/generators';
import { checkAgainstReference, checkSoundTree } from '../../tools/fuzz/properties';

test.each([
  ['generated files', generatedFile],
  ['mutated files', mutated(generatedFile)],
])("HashiCorp's parser agrees on %s", async (_, texts) => {
  const verdicts = new Set();
  const agrees = async (text) => void verdicts.add(await checkAgainstReference(text));
  await fc.assert(fc.asyncProperty(texts, agrees), { seed: 1, numRuns: 120 });
  expect(verdicts).toEqual(new Set([true, false]));
});

test.each([
  ['a = b.0.1\n', false],
  ['a = b.*.c.*.d\n', false],
  ['a = b[\n*]\n', false],
  ['a = (b[\n*])\n', true],
  ['a = {b = 1\n, c = 2}\n', false],
  ['a = {for = 1}\n', false],
  ['a = {b = 1, for = 2}\n', true],
  ['a = f(b..., )\n', false],
  ['a = "\\ud800"\n', false],
  ['a { b = 1\n}\n', false],
  ['a {\nb = 1 }\n', false],
  ['a = <<E\n$ \n${~b}%\r\n${~c}\nE\n', true],
  ['a = 1 /*\n*/ + 2\n', true],
  ['a = <<-E\n  %{ if b ~}\n  c\n  %{~ endif }\n  E\n', true],
])('both say that %j is valid: %s', async (text, valid) => expect(await checkAgainstReference(text)).toBe(valid));

test('any text gives a sound tree', () => {
  const json = fc
    .jsonValue()
    .map((value) => JSON.stringify({ resource: value, locals: { a: value, b: '${c.d}' } }, null, 1));
  fc.assert(fc.property(fc.oneof(noise, mutated(generatedFile), mutated(json)), checkSoundTree), {
    seed: 1,
    numRuns: 3000,
  });
});

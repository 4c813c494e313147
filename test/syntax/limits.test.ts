import { expect, test } from 'vitest';
import { MAX_NESTING, parseFile } from '../../server/src/syntax/parse';
import { checkSoundTree } from '../../tools/fuzz/properties';

const NESTINGS = {
  parentheses: (n) => `a = ${'('.repeat(n)}1${')'.repeat(n)}`,
  objects: (n) => `a = ${'{\nb = '.repeat(n)}1${'\n}'.repeat(n)}`,
  blocks: (n) => `${'b {\n'.repeat(n)}${'}\n'.repeat(n)}`,
  operators: (n) => `a = 1${' + 1'.repeat(n)}`,
  negations: (n) => `a = ${'!'.repeat(n)}b`,
  conditionals: (n) => `a = ${'b ? c : '.repeat(n)}d`,
  members: (n) => `a = b${'.c'.repeat(n)}`,
  splats: (n) => `a = b${'[*].c'.repeat(n)}`,
  'dotted splats': (n) => `a = b.*${'.c'.repeat(n)}`,
  strings: (n) => `a = ${'"${'.repeat(n)}1${'}"'.repeat(n)}`,
  directives: (n) => `a = "${'%{if b}'.repeat(n)}${'%{endif}'.repeat(n)}"`,
  'chains inside chains': (n) => `a = ${'('.repeat(20)}b${`${'.c'.repeat(n / 20)})`.repeat(20)}`,
};

test.each(Object.entries(NESTINGS))('%s nest up to the limit and no further', (_, nested) => {
  expect(parseFile('/main.tf', nested(100)).errors).toEqual([]);
  for (const levels of [MAX_NESTING + 4, 20_000]) {
    const text = `${nested(levels)}\nlocals {\n}\n`;
    const { errors, body } = parseFile('/main.tf', text);
    expect(errors[0].message).toContain(`more than ${MAX_NESTING} levels`);
    expect(body.blocks.at(-1).type.text).toBe('locals');
    checkSoundTree(text);
  }
});

test.each(['[', '{"a":', '[}', '{"a":]', '{]', '[{"a":1]', '{"a" [', '{"a":[}'])(
  'JSON of many %s does not overflow the stack',
  (piece) => {
    expect(parseFile('/main.tf.json', piece.repeat(20_000)).errors).toHaveLength(1);
  },
);

// A parser that rereads the rest of the text for each line would run into the test's time limit on these.
test.each([
  'a = <<E\n',
  'a = "${/*\n',
  'a = "${[\n',
  '/* a\n',
  'a = {\n',
  '{\n',
  '}\n',
  'a = (\n',
  ')',
  '"',
  'locals {\n',
  '"${<<E\n',
])('a long run of %j is refused', (line) =>
  expect(parseFile('/main.tf', `${line.repeat(20_000)})`).errors).not.toEqual([]),
);

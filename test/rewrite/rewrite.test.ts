import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { applyEdits, blocksTouchedBy, editedTexts } from '../../server/src/rewrite/apply';
import { Draft } from '../../server/src/rewrite/draft';
import { operandOf, quote } from '../../server/src/rewrite/hcl-text';
import { askingFix, Rewrite } from '../../server/src/rewrite/rewrite';
import { entryNamed } from '../../server/src/syntax/key-paths';
import { parseFile } from '../../server/src/syntax/parse';
import type { Tuple } from '../../server/src/syntax/tree';
import { TEXT_FORMS } from '../support/text-forms';
import { REWRITES, type RewriteCase } from './cases';

function rewritten(text: string, edit: RewriteCase['edit']) {
  const file = parseFile('/main.tf', text);
  expect(file.errors).toEqual([]);
  return applyEdits(text, edit(new Rewrite(), file, file.body.blocks[0]!).edits());
}

describe.each(Object.entries(REWRITES))('%s', (_, { before, edit, after }) => {
  test('as formatted', () => expect(rewritten(before, edit)).toBe(after));

  test.each(Object.entries(TEXT_FORMS))('with %s', (_, form) => {
    expect(rewritten(form(before), edit)).toBe(form(after));
  });
});

describe('text that was not formatted', () => {
  const addB: RewriteCase['edit'] = (r, file, block) => r.add(file, block, 'b', '2');

  test('keeps its spacing', () => {
    expect(rewritten('r {\n    long=1\n    cc  =  3\n}\n', addB)).toBe('r {\n    long=1\n    cc  =  3\n    b = 2\n}\n');
  });

  test('keeps its indentation elsewhere', () => {
    expect(rewritten('r {\n  a = 1\n}\n   s {\n }\n', addB)).toBe('r {\n  a = 1\n  b = 2\n}\n   s {\n }\n');
  });

  test('gets the line end of the neighbouring line where they are mixed', () => {
    expect(rewritten('r {\n  a = 1\r\n}\n', addB)).toBe('r {\n  a = 1\r\n  b = 2\r\n}\n');
  });
});

test('a var file gains and loses entries at its top level', () => {
  const edit: RewriteCase['edit'] = (r, file) =>
    r.remove(file, file, entryNamed(file, 'a')!).set(file, file, 'cc', '3');
  expect(rewritten('a = 1\nb = 2', edit)).toBe('b  = 2\ncc = 3');
});

test('any items can be taken from a tuple and others added, however it is laid out', () => {
  const gap = fc.constantFrom('', ' ', '\n', '\n  ', ' # c\n', ' /* c */ ');
  const item = fc.record({ before: gap, after: gap, goes: fc.boolean() });
  const property = fc.property(fc.array(item, { maxLength: 4 }), fc.boolean(), fc.nat(2), (items, comma, added) => {
    const written = items.map(({ before, after }, index) => `${before}${index}${after}`).join(',');
    const text = `t = [${written}${comma && items.length > 0 ? ',' : ''}]\n`;
    const result = rewritten(text, (r, file) => {
      const tuple = file.body.attributes[0]!.value as Tuple;
      items.forEach(({ goes }, index) => goes && r.remove(file, tuple, tuple.items[index]!));
      for (let count = 0; count < added; count++) r.addToTuple(file, tuple, '9');
      return r;
    });
    const file = parseFile('/main.tf', result);
    expect(file.errors, result).toEqual([]);
    expect(file.comments).toHaveLength(parseFile('/main.tf', text).comments.length);
    expect((file.body.attributes[0]!.value as Tuple).items.map(({ start }) => Number(result[start]))).toEqual([
      ...items.flatMap(({ goes }, index) => (goes ? [] : [index])),
      ...Array(added).fill(9),
    ]);
  });
  fc.assert(property, { seed: 1, numRuns: 1500 });
});

test('quoted text reads back as itself', () => {
  const text = fc.string({ unit: fc.constantFrom(...'$%{}"\\\n\r\t\0a~ ', '🙂') });
  const property = fc.property(text, (original) => {
    const file = parseFile('/main.tf', `a = ${quote(original)}\n`);
    expect(file.body.attributes[0]?.value).toMatchObject({ kind: 'literal', value: original });
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([
  ['var.a', 'var.a'],
  ['"${var.a}"', 'var.a'],
  ['a ? b : c', '(a ? b : c)'],
  ['(a ? b : c)', '(a ? b : c)'],
  ['f(a ? b : c)', 'f(a ? b : c)'],
])('%s is copied as the operand %s', (written, operand) => {
  const file = parseFile('/main.tf', `a = ${written}\n`);
  expect(operandOf(file, file.body.attributes[0]!.value)).toBe(operand);
});

test('a draft tells several rounds of edits as one', () => {
  const edit = fc.tuple(fc.nat(20), fc.nat(4), fc.string({ maxLength: 3 }));
  const property = fc.property(fc.string(), fc.array(edit), (original, rounds) => {
    const draft = new Draft(original);
    for (const [at, length, text] of rounds) {
      const start = Math.min(at, draft.text.length);
      draft.apply([{ start, end: Math.min(start + length, draft.text.length), text }]);
    }
    expect(applyEdits(original, draft.changes())).toBe(draft.text);
  });
  fc.assert(property, { seed: 1 });
});

test('overlapping edits are refused', () => {
  const edits = [0, 1].map((start) => ({ start, end: start + 2, text: 'x' }));
  expect(() => applyEdits('abcd', edits)).toThrow('overlaps');
});

test('fixes interfere within a top-level block, and not across blocks or files', () => {
  const file = parseFile('/main.tf', 'r {\n  a = 1\n\n  b = 1\n}\n\ns {\n  c = 1\n}\n');
  const at = (name: string, path = file.path) => {
    const start = file.text.indexOf(name);
    return [{ file: { ...file, path }, start, end: start + 1, text: 'x' }];
  };
  expect(
    [at('b'), at('c'), at('a', '/other.tf')].map((other) =>
      blocksTouchedBy(other).some((each) => blocksTouchedBy(at('a')).includes(each)),
    ),
  ).toEqual([true, false, false]);
});

test('a file in JSON syntax gets no fix', () => {
  const file = { ...parseFile('/main.tf', 'a = 1\n'), format: 'json' as const };
  expect(new Rewrite().set(file, file, 'a', '2').toFix('suppress', 'Title', 'safe')).toBeUndefined();
});

test('a fix that asks refuses an answer that does not fit', () => {
  const file = parseFile('/main.tf', 'a = 1\n');
  const asked = { prompt: 'Number', pattern: '[0-9]+', example: '1', expected: 'a number' };
  const { question } = askingFix('suppress', 'Title', asked, (answer) => new Rewrite().set(file, file, 'a', answer))!;
  expect(editedTexts(question!.edits('7')).get('/main.tf')).toBe('a = 7\n');
  expect(() => question!.edits('7\nb = 1')).toThrow('must be a number');
});

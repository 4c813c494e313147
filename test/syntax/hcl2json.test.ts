import { afterAll, expect, test } from 'vitest';
import { checkSyntax, closeSyntaxChecker } from '../../server/src/host/hcl2json';

afterAll(closeSyntaxChecker);

test('valid text has no errors, even if it has no JSON form', async () => {
  const texts = ['a = 1\n', 'a {}\na "b" {}\n'];
  expect(await Promise.all(texts.map((text) => checkSyntax('/main.tf', text)))).toEqual([[], []]);
});

test('columns count UTF-16 units', async () => {
  const text = 'a = "😀e\u0301" b\n';
  const column = text.indexOf('b') + 1;
  const message = 'Missing newline after argument: An argument definition must end with a newline.';
  expect(await checkSyntax('/main.tf', `\uFEFF${text}`)).toEqual([
    { message, line: 1, column, end: { line: 1, column: column + 1 } },
  ]);
});

test('each error is separate, and names other places by line', async () => {
  expect(await checkSyntax('/main.tf', 'a = 1\na = 2\nb = 1\nb = 2\n')).toMatchObject([
    { line: 2, message: expect.stringContaining('already set at line 1.') },
    { line: 4, message: expect.stringContaining('already set at line 3.') },
  ]);
});

test('there is no answer for JSON', async () => {
  expect(await checkSyntax('/main.tf.json', '{}')).toBeUndefined();
});

test('a text that kills the parser does not affect the next', async () => {
  const texts = [`a = ${'('.repeat(50_000)}`, 'a = 1\n'];
  expect(await Promise.all(texts.map((text) => checkSyntax('/main.tf', text)))).toEqual([undefined, []]);
});

test('the parser starts again after running out of time', async () => {
  await closeSyntaxChecker();
  expect(await checkSyntax('/main.tf', 'a = 1\n', 1)).toBeUndefined();
  expect(await checkSyntax('/main.tf', 'a = 1\n')).toEqual([]);
});

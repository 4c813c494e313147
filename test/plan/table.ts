import { expect, test } from 'vitest';
import { file } from '../rules/hcl';
import { analyseEdit, verdictOf } from '../support/fixture';

type Cases = Record<string, [blocks: string[], expected: string[]]>;

/** One test for each edit, of the verdicts that it gets. */
export function table(cases: Cases) {
  test.each(Object.entries(cases))('%s', (_title, [blocks, expected]) => {
    expect(
      analyseEdit(file(...blocks))
        .changes.map(verdictOf)
        .sort(),
    ).toEqual(expected);
  });
}

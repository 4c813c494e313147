import { describe, expect, test } from 'vitest';
import { json } from '../cli/support';
import { TERRAGRUNT_TREE } from '../lsp/samples';
import { repository } from '../support/scratch';

describe.each(['live/own/terragrunt.hcl', 'catalog/nodes/terragrunt.hcl', 'stack/terragrunt.stack.hcl'] as const)(
  '%s',
  (file) => {
    test.each([
      ['UTF-16', Buffer.from(`\ufeff${TERRAGRUNT_TREE[file]}`, 'utf16le')],
      ['block definition', '{{\n'],
    ])('that is broken gets an error about %s', async (cause, content) => {
      const repo = repository(TERRAGRUNT_TREE).write({ [file]: content });
      for (const args of [['check'], ['diff'], ['diff', '--only-changed']]) {
        const { status, errors, changes = [] } = await json(repo, ...args);
        expect({ status, errors }).toMatchObject({
          status: 2,
          errors: [{ file, message: expect.stringContaining(cause) }],
        });
        expect(changes.filter(({ certain }) => certain)).toEqual([]);
      }
    });
  },
);

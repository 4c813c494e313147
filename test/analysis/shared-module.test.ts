import { expect, test } from 'vitest';
import { attached, file, group, IN_MODULE, localCall, template } from '../rules/hcl';
import { analyse, splitFiles, fixesFor } from '../support/fixture';

test('a module keeps its fixes when more roots share it than the analysis keeps in memory', () => {
  const roots = [...'abcdefg'].flatMap((root) => [`//- ${root}/main.tf`, localCall(root).replace('./', '../')]);
  const { analysis, findings } = analyse(
    splitFiles(file(...roots, IN_MODULE, template(), group(attached('"$Latest"')))),
  );
  expect(fixesFor(analysis, findings[0]!)[0]).toMatchObject({ id: 'use-template-version', safety: 'safe' });
});

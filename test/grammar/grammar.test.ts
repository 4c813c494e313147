import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, test } from 'vitest';

const project = join(__dirname, '../..');
const runner = createRequire(__filename).resolve('vscode-tmgrammar-test/dist/unit.js');

// The runner finds the grammar through package.json, as VS Code does.
test.each(readdirSync(__dirname).filter((name) => name.endsWith('.txt')))(
  '%s has the scopes that its carets claim',
  (name) => {
    const { status, stdout, stderr } = spawnSync(process.execPath, [runner, `test/grammar/${name}`], {
      cwd: project,
      encoding: 'utf8',
    });
    expect({ status, output: stdout + stderr }).toEqual({
      status: 0,
      output: expect.stringContaining('run successfuly'),
    });
  },
);

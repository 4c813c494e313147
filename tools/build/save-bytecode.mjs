// node save-bytecode.mjs BUNDLE ARGUMENT...
// Runs the command line once, then saves the bytecode of every function that ran, for server/src/cli/launch.ts.
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { Script } from 'node:vm';

const [filename] = process.argv.splice(2, 1);
const source = `(function (require, __dirname) {${readFileSync(filename, 'utf8')}\n})`;
const script = new Script(source, { filename });
script.runInThisContext()(createRequire(filename), dirname(filename));
process.once('beforeExit', () => {
  const saved = filename.replace(/js$/, `${process.version}-${process.platform}-${process.arch}.bytecode`);
  writeFileSync(saved, script.createCachedData());
  process.exitCode = 0;
});

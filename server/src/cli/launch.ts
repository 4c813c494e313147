#!/usr/bin/env node
// The bin. It runs main.ts's bundle from the bytecode that the build saved, which halves the work of a short run.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';

const filename = join(__dirname, 'cli-main.js');
// Bytecode suits only the Node that made it (see tools/build/save-bytecode.mjs). Any other compiles the source.
const saved = join(__dirname, `cli-main.${process.version}-${process.platform}-${process.arch}.bytecode`);
const cachedData = existsSync(saved) ? readFileSync(saved) : undefined;
const source = `(function (require, __dirname) {${readFileSync(filename, 'utf8')}\n})`;
const script = new Script(source, { filename, cachedData });
// A command ends before inlining repays the time that it takes to compile. V8 takes bytecode only under the flags that
// saved it, so this comes after.
if (process.argv[2] !== 'lsp') setFlagsFromString('--no-turbo-inlining');
script.runInThisContext()(require, __dirname);

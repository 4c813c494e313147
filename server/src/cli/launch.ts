#!/usr/bin/env node
// The bin. It runs main.ts's bundle from the bytecode that the build saved, which halves the work of a short run.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

const filename = join(__dirname, 'cli-main.js');
// Bytecode suits only the Node that made it (see tools/build/save-bytecode.mjs). Any other compiles the source.
const saved = join(__dirname, `cli-main.${process.version}-${process.platform}-${process.arch}.bytecode`);
const cachedData = existsSync(saved) ? readFileSync(saved) : undefined;
const source = `(function (require, __dirname) {${readFileSync(filename, 'utf8')}\n})`;
new Script(source, { filename, cachedData }).runInThisContext()(require, __dirname);

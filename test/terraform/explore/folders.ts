import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles, type Files } from '../../../tools/lab/run-configuration';

/** Writes each configuration to a folder of its name below `folder`, and the lines to `why.txt`. */
export function writeCase(folder: string, configurations: Record<string, Files>, lines: readonly string[]): void {
  mkdirSync(folder, { recursive: true });
  for (const [name, files] of Object.entries(configurations)) {
    // A file left from an earlier run would become part of the configuration.
    rmSync(join(folder, name), { recursive: true, force: true });
    writeFiles(join(folder, name), files);
  }
  writeFileSync(join(folder, 'why.txt'), lines.map((line) => `${line}\n`).join(''));
}

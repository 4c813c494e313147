// Keeps each type's result as soon as it is known, so that an interrupted run goes on where it stopped.
import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { ArgumentRow } from '../../server/src/providers/argument';

export interface Entry {
  readonly type: string;
  readonly rows: Readonly<Record<string, ArgumentRow>>;
  /** For whoever reviews the data: the provider's answers on each argument that is "may" or "not known". */
  readonly doubts: Readonly<Record<string, string>>;
}

export class Journal {
  readonly entries = new Map<string, Entry>();

  constructor(private readonly file: string) {
    mkdirSync(dirname(file), { recursive: true });
    const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n') : [];
    for (const entry of lines.flatMap(parseWhole)) this.entries.set(entry.type, entry);
  }

  add(entry: Entry): void {
    // The line break comes first, to end a line that an interrupted run left unfinished.
    appendFileSync(this.file, `\n${JSON.stringify(entry)}`);
    this.entries.set(entry.type, entry);
  }
}

/** Results of another release, or of another generator, are never resumed. */
export function journalFile(provider: string, version: string): string {
  const hash = createHash('sha256');
  for (const name of readdirSync(import.meta.dirname).sort())
    hash.update(readFileSync(join(import.meta.dirname, name)));
  const name = `${provider}-${version}-${hash.digest('hex').slice(0, 8)}.jsonl`;
  return join(import.meta.dirname, '../../.cache/provider-facts', name);
}

function parseWhole(line: string): Entry[] {
  try {
    return [JSON.parse(line) as Entry];
  } catch {
    return [];
  }
}

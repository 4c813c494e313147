// What a script or a pipeline passes to Terraform. Any language may start it, so these go by the text around the flags.
import { VARIABLE_PREFIX } from '../../terraform/file-kinds';
import type { Place } from '../../terraform/problem';
import { cached, lazy } from '../../text/caching';
import { indexBy, uniqueBy } from '../../text/grouping';
import { MAX_ENTRIES, type FlatEntry } from './entries';

type Text = Place['file'];

/** Between a flag and its argument, which may be on a continued line or be the next item of a list. */
const AFTER_FLAG = String.raw`(?:=|["']?(?:[\s,]|\\\r?\n|- )+)`;
const FLAG = new RegExp(String.raw`(?<![\w-])--?var${AFTER_FLAG}(?<quote>\\?["']|)(?<name>[\w-]+)=`, 'g');
const VAR_FILE_FLAG = new RegExp(String.raw`(?<![\w-])--?var-file${AFTER_FLAG}["']?(?<name>[^\s"',\]]+)`, 'g');
/** As a shell, Make, TOML or Python sets it. A Dockerfile needs no equals sign. */
const EXPORT = /\bTF_VAR_(?<name>[\w-]+)(?:(?:["']\])?[ \t]*[:?]?=|(?<=\nENV TF_VAR_[\w-]+) )[ \t]*/g;
/** Of a script's own variable. */
const ASSIGNMENT = /^[ \t]*(?:export[ \t]+)?(?<name>\w+)[ \t]*(?:[:?]?=|: )[ \t]*/gm;
const EXPANSION = /\$[({]* ?(?:env\.)?(\w+)/g;
/** Comment lines, and Packer's commands, which have the same flags. */
const FOR_OTHERS = /^[ \t]*(?:#|\/\/).*|\bpacker[ \t]+(?:build|validate)\b(?:\\\r?\n|[^\n&;|)`])*/gm;

/** A quoted start may run over lines. After that a value ends at a space that is outside quotes and brackets. */
const WORD = /^(?:"(?:[^"\\]|\\[^])*"|'[^']*')?(?:"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|\[[^[\]\n]*\]|\{[^{}\n]*\}|\S)*/;
/** Where the quote opens before the name, by that quote. */
const UP_TO_QUOTE: Readonly<Record<string, RegExp>> = {
  '"': /^(?:[^"\\]|\\[^])*/,
  "'": /^[^']*/,
  '\\"': /^[^"\n]*/,
  "\\'": /^[^'\n]*/,
};
/** How far beyond its line a quoted value is followed. */
const MOST_PAST_LINE = 4000;

interface Setting extends Omit<FlatEntry, 'keys'> {
  readonly name: string;
}

/** Each under the key `TF_VAR_name`, and below that key the script's own variables that its value names. */
export function passedEntries(file: Text): FlatEntry[] {
  const passed = [...settingsIn(file, EXPORT), ...settingsIn(file, FLAG)].sort(
    (left, right) => left.at.span.start - right.at.span.start,
  );
  const assignments = lazy(() => indexBy(settingsIn(file, ASSIGNMENT), ({ name }) => name));
  const uses = passed.flatMap(({ name, value }) =>
    Array.from(value.matchAll(EXPANSION), ([, own = '']) => ({ name, own })),
  );
  const entries: FlatEntry[] = passed.map(({ name, ...entry }) => ({ ...entry, keys: [VARIABLE_PREFIX + name] }));
  for (const { name, own } of uniqueBy(uses, (use) => JSON.stringify(use)))
    for (const { value, at } of (assignments().get(own) ?? []).slice(0, Math.max(0, MAX_ENTRIES - entries.length)))
      entries.push({ keys: [VARIABLE_PREFIX + name, `#${own}`], value, at });
  return entries;
}

/** The paths that it gives to `-var-file`, as they are written. */
export function passedVarFiles(file: Text): Omit<Setting, 'value'>[] {
  return settingsIn(file, VAR_FILE_FLAG);
}

export function isPassed({ keys }: FlatEntry): boolean {
  return keys.some((key) => key.startsWith(VARIABLE_PREFIX));
}

/** Only what is passed, with each item of a list known by the rest of what it holds and not by its position. */
export function withItemsByContent(entries: readonly FlatEntry[]): FlatEntry[] {
  const itemsAround = ({ keys }: FlatEntry): (string | undefined)[] =>
    keys.map((key, depth) => (/^#\d+$/.test(key) ? JSON.stringify(keys.slice(0, depth + 1)) : undefined));
  const contents = new Map<string, string>();
  for (const entry of entries.filter((each) => !isPassed(each)))
    for (const item of itemsAround(entry)) if (item) contents.set(item, `${contents.get(item) ?? '#'} ${entry.value}`);
  return entries.filter(isPassed).map((entry) => {
    const items = itemsAround(entry);
    return { ...entry, keys: entry.keys.map((key, depth) => contents.get(items[depth] ?? '') ?? key) };
  });
}

/** With blanks for what is not Terraform's, so that offsets stay. */
const ownTextOf = cached(({ text }: Text) => text.replace(FOR_OTHERS, (other) => ' '.repeat(other.length)));

/** A match has the group `name`, and the value follows it. */
function settingsIn(file: Text, pattern: RegExp): Setting[] {
  const { text } = file;
  return Array.from(
    ownTextOf(file).matchAll(pattern),
    ({ index, 0: whole, groups: { name = '', quote = '' } = {} }) => {
      const span = { start: index, end: index + whole.length };
      const lineEnd = text.indexOf('\n', span.end);
      const rest = text.slice(span.end, lineEnd === -1 ? undefined : lineEnd + MOST_PAST_LINE);
      const [written = ''] = (UP_TO_QUOTE[quote] ?? WORD).exec(rest) ?? [];
      // Quotes around a plain word change nothing.
      return { name, value: written.replace(/^(["'])([\w./:@+-]*)\1$/, '$2'), at: { file, span } };
    },
  );
}

// The entries of YAML and JSON.
import { isAlias, isMap, isNode, isScalar, isSeq, parseAllDocuments, type Node, type YAMLMap } from 'yaml';
import type { Span } from '../../syntax/tree';
import type { Place } from '../../terraform/problem';
import { DEEPEST_KEY, MAX_ENTRIES, type FlatEntry } from './entries';
import { isPassed } from './passed-entries';

type Text = Place['file'];

/** Parsing more than this would stall the editor, and nobody writes inputs at such length. */
export const LONGEST_DATA = 1_000_000;
/** Stands among an entry's keys for an alias, which can make a short text endless. */
const ALIAS = '#*';
const MAX_ALIAS_STEPS = 20_000;

/** JSON is YAML too. Of a text with errors, such as a template, it gives what can be made out. */
export function dataEntries(file: Text): FlatEntry[] {
  const reader = new DataReader(file);
  try {
    const documents = parseAllDocuments(file.text, { schema: 'failsafe', uniqueKeys: false, prettyErrors: false });
    for (const { contents } of documents) reader.readDocument(contents);
  } catch (error) {
    // Nesting too deep for the parser.
    if (!(error instanceof RangeError)) throw error;
  }
  return reader.entries;
}

class DataReader {
  readonly entries: FlatEntry[] = [];
  private readonly anchors = new Map<string, Node>();
  private aliasSteps = 0;

  constructor(private readonly file: Text) {}

  readDocument(top: unknown): void {
    const first = this.entries.length;
    this.read(top, [], { start: 0, end: 0 });
    if (!isForApplication(top)) return;
    const own = this.entries.splice(first);
    for (const entry of own) if (isPassed(entry)) this.entries.push(entry);
  }

  private read(node: unknown, keys: readonly string[], span: Span): void {
    if (this.entries.length >= MAX_ENTRIES || keys.length > DEEPEST_KEY) return;
    if (keys.includes(ALIAS) && ++this.aliasSteps > MAX_ALIAS_STEPS) return;
    if (isAlias(node)) return this.read(this.anchors.get(node.source), [...keys, ALIAS], span);
    if (isNode(node) && node.anchor) this.anchors.set(node.anchor, node);
    if (isSeq(node) && node.items.length > 0) {
      // In a list of `name` and `value` pairs, the name is the key.
      for (const [at, item] of node.items.entries()) {
        const name = isMap(item) ? (textIn(item, 'name') ?? textIn(item, 'key')) : undefined;
        const isPair = isMap(item) && item.has('value');
        this.read(item, [...keys, isPair && name ? name : `#${name ?? at}`], span);
      }
    } else if (isMap(node) && node.items.length > 0) {
      for (const { key, value } of node.items) {
        if (!isScalar(key)) continue;
        const [start, end] = key.range ?? [span.start, span.end];
        this.read(value, [...keys, String(key.value)], { start, end });
      }
    } else this.entries.push({ keys, value: isScalar(node) ? String(node.value) : '', at: { file: this.file, span } });
  }
}

function textIn(map: YAMLMap, key: string): string | undefined {
  const value = map.get(key);
  return typeof value === 'string' ? value : undefined;
}

/** A Kubernetes manifest that does not run Terraform, or another format that says what it is. */
function isForApplication(top: unknown): boolean {
  if (!isMap(top)) return false;
  const apiVersion = textIn(top, 'apiVersion');
  if (apiVersion !== undefined) return !/terraform|tofu|workspace|atmos/i.test(`${apiVersion} ${textIn(top, 'kind')}`);
  return ['openapi', 'swagger', 'AWSTemplateFormatVersion', 'lockfileVersion', 'format_version'].some((key) =>
    top.has(key),
  );
}

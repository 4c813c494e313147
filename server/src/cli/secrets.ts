// Which text must not be quoted. It goes by names across all the files of a run, so it may hide more than Terraform
// would, but it needs no evaluation and so also covers text that the analysis never looked at.
import {
  type Attribute,
  type Block,
  childrenOf,
  type Node,
  parseFile,
  traversalsIn,
  type SourceFile,
  type Span,
} from '../analysis';

const MARKING = /sensitive|ephemeral/;
const MODULE_FILE = /\.(?:tf|tofu)(?:\.json)?$/;
const PLACEHOLDER = '(sensitive)';
const VARIABLE_HEADER = /^[ \t]*variable\s+"?([^\s"{]+)/gm;

export class Secrets {
  /** `var.NAME`, `local.NAME` and `output.NAME`, for whatever is sensitive or feeds something sensitive. */
  private readonly names = new Set<string>();
  /** Matches every module file that can hold a secret, so that the others need no parsing. */
  private suspect = MARKING;
  private readonly declaredVariables = new Set<string>();
  private readonly parsed = new Map<string, SourceFile>();

  constructor(texts: ReadonlyMap<string, string>) {
    const modules = [...texts].filter(([path]) => MODULE_FILE.test(path));
    for (const [, text] of modules) for (const name of variablesIn(text)) this.declaredVariables.add(name);
    for (let known = -1; known < this.names.size;) {
      known = this.names.size;
      for (const [path, text] of modules) {
        if (path.endsWith('.json') || this.suspect.test(text)) this.learnFrom(this.parse(path, text));
      }
      const bareNames = [...this.names].map((name) => name.slice(name.indexOf('.') + 1).replace(/[^\w-]/g, '.'));
      this.suspect = new RegExp([MARKING.source, ...bareNames].join('|'));
    }
  }

  /** In text order, without overlaps. */
  spansIn(path: string, text: string): Span[] {
    const isVarFile = !MODULE_FILE.test(path);
    if (!isVarFile && !this.suspect.test(text)) return [];
    const file = this.parse(path, text);
    // In a broken file there is no telling where a value ends.
    if (file.errors.length > 0) return [{ start: 0, end: text.length }];
    const spans = (isVarFile ? this.secretEntriesOf(file) : this.secretsOf(file)).filter((node) => !isReference(node));
    let covered = 0;
    return spans
      .sort((a, b) => a.start - b.start || b.end - a.end)
      .filter((span) => span.start >= covered && (covered = span.end));
  }

  /** An entry that nothing here declares may be for another root, where it is sensitive. */
  private secretEntriesOf({ body }: SourceFile): Node[] {
    return body.attributes
      .filter(({ name }) => this.names.has(`var.${name.text}`) || !this.declaredVariables.has(name.text))
      .map(({ value }) => value);
  }

  private parse(path: string, text: string): SourceFile {
    const known = this.parsed.get(path);
    if (known?.text === text) return known;
    const file = parseFile(path, text);
    this.parsed.set(path, file);
    return file;
  }

  private learnFrom(file: SourceFile): void {
    for (const block of file.body.blocks) {
      const name = block.type.text === 'variable' ? block.labels[0]?.text : undefined;
      if (name === undefined) continue;
      this.declaredVariables.add(name);
      if (isMarked(block)) this.names.add(`var.${name}`);
    }
    if (file.errors.length > 0) for (const name of variablesIn(file.text)) this.names.add(`var.${name}`);
    for (const { names } of this.secretsOf(file).flatMap(traversalsIn)) {
      if (names[0] === 'var' || names[0] === 'local') this.names.add(`${names[0]}.${names[1]}`);
      if (names[0] === 'module' && names.length > 2) this.names.add(`output.${names[2]}`);
    }
  }

  private secretsOf(file: SourceFile): Node[] {
    return file.body.blocks.flatMap((block) => [
      ...this.secretValuesOf(block),
      ...(MARKING.test(file.text.slice(block.start, block.end)) ? markedArguments(block) : []),
    ]);
  }

  private secretValuesOf(block: Block): Node[] {
    const { attributes } = block.body;
    const valueOf = (name: string): Node[] =>
      attributes.filter((each) => each.name.text === name).map(({ value }) => value);
    const label = block.labels[0]?.text;
    switch (block.type.text) {
      case 'variable':
        return isMarked(block) || this.names.has(`var.${label}`) ? valueOf('default') : [];
      case 'output':
        return isMarked(block) || this.names.has(`output.${label}`) ? valueOf('value') : [];
      case 'locals':
        return this.valuesNamed('local', attributes);
      case 'module':
        return this.valuesNamed('var', attributes);
      default:
        return [];
    }
  }

  private valuesNamed(kind: 'var' | 'local', attributes: readonly Attribute[]): Node[] {
    return attributes.filter(({ name }) => this.names.has(`${kind}.${name.text}`)).map(({ value }) => value);
  }
}

function isMarked({ body }: Block): boolean {
  return body.attributes.some(
    ({ name, value }) =>
      (name.text === 'sensitive' || name.text === 'ephemeral') && !(value.kind === 'literal' && value.value === false),
  );
}

/** The arguments of every `sensitive()` call. */
function markedArguments(root: Node): Node[] {
  const found: Node[] = [];
  // A loop, since a long chain of operators is a tree too deep to recurse into.
  for (const pending = [root]; pending.length > 0;) {
    const node = pending.pop() as Node;
    if (node.kind === 'call' && /^(?:core::)?sensitive$/.test(node.name.text)) found.push(...node.args);
    else for (const child of childrenOf(node)) pending.push(child);
  }
  return found;
}

/** A bare reference gives nothing away; anything else is hidden whole, since keys and lengths are secret too. */
function isReference(node: Node): boolean {
  let base = node;
  while (base.kind === 'member') base = base.object;
  return base !== node && base.kind === 'identifier';
}

function variablesIn(text: string): string[] {
  return [...text.matchAll(VARIABLE_HEADER)].flatMap(([, name]) => name ?? []);
}

/** Part of a text with its secrets replaced. Lines keep their numbers. */
export function redact(text: string, part: Span, secrets: readonly Span[]): string {
  let [result, done] = ['', part.start];
  for (const { start, end } of secrets) {
    if (end <= part.start || start >= part.end) continue;
    const [from, to] = [Math.max(start, part.start), Math.min(end, part.end)];
    result += text.slice(done, from) + text.slice(from, to).replace(/[^\r\n]+/g, PLACEHOLDER);
    done = to;
  }
  return result + text.slice(done, part.end);
}

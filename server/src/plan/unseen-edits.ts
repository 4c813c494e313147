// Some unknowns keep their term when what they stand for is edited: a file whose name is not known, and an open
// input whose optional attribute has another default. These find such edits.
import { termOf } from '../values/term';
import type { Type } from '../values/types';
import { isKnown, isPrimitive, membersOf, nullOf, type Unknown, type Value } from '../values/value';
import type { Evaluation } from '../instances/evaluation';
import { isConfigurationFile, isVarFile } from '../terraform/file-kinds';
import { resolve } from '../files/paths';
import { declaredType } from '../instances/variables';

const FOLDER_DEPTH = 3;

/** What is known of the paths that a call may read. */
interface PathEnds {
  readonly start: string;
  readonly end: string;
}

export function readsUnknownFiles({ operation = '', cause }: Unknown): boolean {
  return cause?.kind === 'unsupported' && /^(?:file\w*|templatefile)$/.test(operation);
}

export class UnseenEdits {
  private readonly files = new Map<string, string | undefined>();
  private defaults: readonly string[] | undefined;

  constructor(
    private readonly before: Evaluation | undefined,
    private readonly after: Evaluation,
  ) {}

  /** A file that the call may read, and that was edited, added or deleted. */
  fileBehind(source: Unknown): string | undefined {
    const ends = readsUnknownFiles(source) ? pathEndsOf(source) : undefined;
    // A path of which nothing is known points at no file more than another.
    if (!ends || /^[./]*$/.test(ends.start + ends.end)) return undefined;
    const key = JSON.stringify(ends);
    if (!this.files.has(key)) this.files.set(key, this.editedFile(ends));
    return this.files.get(key);
  }

  /** An optional attribute with another default, as `var.x.a`, that the open input is, holds or is part of. */
  defaultBehind({ cause, term }: Unknown, whole: Value): string | undefined {
    const path = cause?.kind === 'input' ? cause.path : term;
    if (!path.startsWith('var.')) return undefined;
    this.defaults ??= this.editedDefaults();
    const within = (inner: string[], outer: string[]): boolean =>
      outer.slice(0, inner.length).every((step, at) => step === '*' || step === inner[at]);
    const edited = this.defaults.find((each) => within(stepsOf(path), stepsOf(each)));
    return edited && readsMoreThanKeys(whole, term) ? edited : undefined;
  }

  private editedFile({ start, end }: PathEnds): string | undefined {
    const { before, after } = this;
    if (!before) return undefined;
    const folder = start.slice(0, start.lastIndexOf('/') + 1);
    return [...new Set([after, before].flatMap((side) => filesBelow(side, folder, 0)))]
      .filter((path) => path.startsWith(start) && `/${path}`.endsWith(end))
      .find((path) => before.readFile(path)?.text !== after.readFile(path)?.text);
  }

  private editedDefaults(): string[] {
    return [...this.after.root.definition.variables].flatMap(([name, later]) => {
      const earlier = this.before?.root.definition.variables.get(name);
      return earlier && earlier !== later ? changedDefaults(declaredType(earlier), declaredType(later), later.key) : [];
    });
  }
}

/** No default can change the keys or the size of a collection. */
function readsMoreThanKeys(whole: Value, term: string): boolean {
  const reached = new Set([whole]);
  for (const value of reached) {
    if (value.kind === 'unknown' && value.term === term) return true;
    for (const part of partsRead(value)) reached.add(part);
  }
  return false;
}

function partsRead(value: Value): Iterable<Value> {
  if (isPrimitive(value) || value.kind === 'failure') return [];
  if (isKnown(value)) return membersOf(value);
  if (value.kind === 'choice') return [value.test.question, value.whenTrue, value.whenFalse];
  if (/^(?:key\d*|keys|length)$/.test(value.operation ?? '')) return [];
  // A loop reads its collection through the element in its body.
  return value.operation === 'for' ? value.operands.slice(1) : value.operands;
}

function stepsOf(path: string): string[] {
  return path.match(/"(?:[^"\\]|\\.)*"|[^.[\]]+/g) ?? [];
}

function changedDefaults(before: Type, after: Type, path: string): string[] {
  if ('element' in before && 'element' in after) return changedDefaults(before.element, after.element, `${path}[*]`);
  if (before.kind !== 'object' || after.kind !== 'object') return [];
  return [...after.attributes].flatMap(([name, later]) => {
    const earlier = before.attributes.get(name);
    if (!earlier) return [];
    const [was, is] = [before, after].map(({ optional }) => termOf(optional?.get(name) ?? nullOf()));
    return was === is ? changedDefaults(earlier, later, `${path}.${name}`) : `${path}.${name}`;
  });
}

function endsOf(path: Value | undefined): PathEnds {
  const pieces = path?.kind === 'unknown' && path.operation === 'template' ? path.operands : [path];
  const [start = '', end = ''] = [pieces[0], pieces.at(-1)].map((piece) =>
    piece?.kind === 'string' ? piece.value : '',
  );
  return { start, end };
}

function pathEndsOf({ operation, operands: [path, pattern] }: Unknown): PathEnds {
  if (operation !== 'fileset') return endsOf(path);
  const [folder, glob] = [endsOf(path).start, endsOf(pattern)];
  return {
    start: path?.kind === 'string' ? `${folder.replace(/\/?$/, '/')}${glob.start.replace(/[*?[{].*/s, '')}` : folder,
    end: glob.end.replace(/^.*[*?\]}]/s, ''),
  };
}

/** As the configuration would write them. Terraform's own files are compared by what they declare. */
function filesBelow(side: Evaluation, written: string, depth: number): string[] {
  const folder = resolve(side.root.definition.folder, written || '.');
  if (!side.mayRead(folder)) return [];
  const files = side.loader.namesIn(folder, 'file').filter((name) => !isConfigurationFile(name) && !isVarFile(name));
  const folders = depth < FOLDER_DEPTH ? side.loader.namesIn(folder, 'folder') : [];
  return [
    ...files.map((name) => written + name),
    ...folders
      .filter((name) => !name.startsWith('.') && name !== 'node_modules')
      .flatMap((name) => filesBelow(side, `${written}${name}/`, depth + 1)),
  ];
}

import { partOf } from '../expressions/access';
import { limitBehind, type Budget } from '../expressions/budget';
import { siteOf, type ReadableFiles, type Scope } from '../expressions/context';
import { evaluate } from '../expressions/evaluate';
import { FUNCTIONS } from '../expressions/functions';
import { apply } from '../expressions/functions/apply';
import { withoutFailures } from '../expressions/try';
import { dirname, relative, resolve } from '../files/paths';
import type { Attribute, Block, Body, SourceFile } from '../syntax/tree';
import { attributeNamed, blocksOfType } from '../syntax/walk';
import { Address } from '../terraform/address';
import type { Declared } from '../terraform/declarations';
import type { Reference } from '../terraform/reference';
import { lazy, obtain } from '../text/caching';
import { functionCall } from '../values/operation';
import { partAt } from '../values/parts';
import { passThrough, takenFrom } from '../values/provenance';
import type { Site, Step } from '../values/trace';
import { derived, outOfSight, SYNTAX_ERROR, unevaluated } from '../values/unknown';
import { failure, knownText, object, string, UNSET, type Mapping, type Value } from '../values/value';
import { hasLooseDamage } from './damage';
import { dependenciesOf, featuresOf } from './dependencies';
import { terragruntFunction } from './functions';
import { inputsAsValue, MERGE_STRATEGIES, type MergeStrategy } from './merging';
import type { Reading } from './reading';

/** How a file comes to be read, which is what Terragrunt's path functions answer from. */
export interface Viewpoint {
  /** What `get_terragrunt_dir()` gives. */
  readonly folder: string;
  /** For an included file: the one that includes it. */
  readonly includer?: Config;
  /** For an included file: the folder that it is found in. */
  readonly foundIn?: string;
  /** What a stack gives the unit as `values`. */
  readonly values?: Value | undefined;
}

export interface Include {
  readonly label: string;
  readonly node: Block;
  /** Undefined when the file cannot be found or read. */
  readonly config: Config | undefined;
  readonly strategy: MergeStrategy;
  /** All that we know of a file that cannot be found or read. */
  readonly unread: () => Value;
}

/** One of Terragrunt's files, as the scope of its own expressions. Each local is worked out once, on demand. */
export class Config implements Scope {
  readonly lendsNoMarks = true;
  readonly address = Address.ROOT;
  readonly budget: Budget;
  readonly files: ReadableFiles;
  /** Where Terragrunt finds the file, which may be in a stack's copy. */
  readonly folder: string;
  readonly locals: ReadonlyMap<string, Attribute>;
  private readonly values = new Map<Attribute, Value>();
  private readonly read = new Map<string, Value>();
  private knownIncludes: readonly Include[] | undefined;
  /** For a value that fails without it: a missing file, such as one of secrets, is there where Terragrunt runs. */
  private supposesFiles = false;

  constructor(
    readonly file: SourceFile,
    readonly reading: Reading,
    readonly position: Viewpoint,
    /** The files whose `read_terragrunt_config()` leads here. */
    private readonly readers: readonly string[] = [],
  ) {
    this.budget = reading.budget;
    this.folder = position.foundIn ?? position.folder;
    this.files = reading.filesFrom(this.folder);
    const attributes = blocksOfType(file.body, 'locals').flatMap(({ body }) => body.attributes);
    this.locals = new Map(attributes.map((node) => [node.name.text, node]));
  }

  /** An included file cannot include another. */
  get includes(): readonly Include[] {
    if (!this.knownIncludes) {
      // A path that asks about the includes finds none.
      this.knownIncludes = [];
      const blocks = this.position.includer ? [] : blocksOfType(this.file.body, 'include');
      this.knownIncludes = blocks.map((node) => this.include(node));
    }
    return this.knownIncludes;
  }

  /** The files that are merged into this one and then itself, weakest first. */
  get merged(): Config[] {
    return this.mergedWith<Config>(
      (config) => [config],
      (weaker, stronger) => [...weaker, ...stronger],
    );
  }

  /**
   * What each of those files has, weakest first. `merge` puts an included file's under all that is stronger, and
   * `unread` stands in for a file that is not known.
   */
  mergedWith<T>(
    own: (config: Config) => T[],
    merge: (weaker: T[], stronger: T[], strategy: MergeStrategy) => T[],
    unread: (include: Include) => T[] = () => [],
  ): T[] {
    return this.includes.reduceRight((stronger, include) => {
      const { config, strategy } = include;
      return strategy === 'no_merge' ? stronger : merge(config ? own(config) : unread(include), stronger, strategy);
    }, own(this));
  }

  /** The labelled blocks of one type after the merge, in which a later one takes the place of its namesake. */
  mergedBlocks(blocksIn: (body: Body) => readonly Block[]): Map<string, Written> {
    const all = this.merged.flatMap((config) => blocksIn(config.file.body).map((node) => ({ config, node })));
    return new Map(all.map((each) => [each.node.labels[0]?.text ?? '', each]));
  }

  /** An argument of a block, or of the file itself. */
  argument({ body }: { readonly body: Body }, name: string): Value | undefined {
    const attribute = attributeNamed(body, name);
    return attribute && this.valueOf(attribute);
  }

  valueOf(attribute: Attribute, step: Step = 'input'): Value {
    const name = `${attribute.name.text} in ${relative(this.reading.folder, this.file.path)}`;
    return obtain(this.values, attribute, () => {
      this.values.set(attribute, unevaluated('it refers to itself', name));
      try {
        const strict = this.evaluate(attribute, false);
        const value = strict.kind === 'failure' ? this.evaluate(attribute, true) : strict;
        return withoutFailures(passThrough(value, step, siteOf({ scope: this, file: this.file }, attribute)), name);
      } catch (error) {
        return unevaluated(limitBehind(error), name);
      }
    });
  }

  private evaluate({ value }: Attribute, supposesFiles: boolean): Value {
    const outer = this.supposesFiles;
    this.supposesFiles = supposesFiles;
    try {
      return evaluate(value, { scope: this, file: this.file });
    } finally {
      this.supposesFiles = outer;
    }
  }

  resolve({ key }: Reference): Value {
    const [head = '', name] = key.split('.');
    const local = head === 'local' && name !== undefined ? this.locals.get(name) : undefined;
    if (local) return this.valueOf(local, 'local');
    if (head === 'local' && name !== undefined) return this.missing(key);
    const whole = this.variable(head, name);
    if (!whole || name === undefined) return whole ?? this.missing(key);
    return (whole.kind === 'unknown' ? partOf(whole, string(name)) : partAt(whole, [name])) ?? this.missing(key);
  }

  ownFunction(name: string, args: readonly Value[], site: Site): Value | undefined {
    const varFile = name === 'jsondecode' ? this.reading.encoded.get(knownText(args[0]) ?? '') : undefined;
    if (varFile && args[0]) return takenFrom(args[0], varFile);
    const own = terragruntFunction(name, this);
    const definition = own ?? FUNCTIONS.get(name);
    const folder = own ? this.position.folder : this.folder;
    if (definition?.pathEnds) this.reading.notePath(folder, args[0]);
    if (!definition || !(own || (definition.pathEnds && this.supposesFiles))) return undefined;
    const result = apply(name, definition, args, { context: { scope: this, file: this.file }, site });
    const path = this.supposesFiles && result.kind === 'failure' ? knownText(args[0]) : undefined;
    const isMissing =
      path !== undefined &&
      (name === 'find_in_parent_folders' || (definition.pathEnds && !this.reading.exists(resolve(folder, path))));
    return isMissing ? derived(functionCall(name), args) : result;
  }

  /** What `read_terragrunt_config()` gives. Undefined when there is no such file. */
  readConfig(path: string): Value | undefined {
    const file = this.reading.parse(path);
    if (!file) return undefined;
    const readers = [...this.readers, this.file.path];
    if (readers.includes(file.path)) return failure('it reads itself');
    return obtain(this.read, path, () => new Config(file, this.reading, { folder: dirname(path) }, readers).exposed());
  }

  /** All of the file, as another one reads it. */
  private exposed(): Value {
    const source = unitSourceOf(this);
    const parts = {
      locals: this.allLocals(),
      inputs: inputsAsValue(this),
      dependency: dependenciesOf(this),
      terraform: source && object(new Map([['source', source.value]])),
    };
    const attributes = this.file.body.attributes.map((node) => [node.name.text, this.valueOf(node)] as const);
    const blocks = Object.entries(parts).flatMap(([name, part]) => (part ? [[name, part] as const] : []));
    return hasLooseDamage(this.file)
      ? unevaluated(SYNTAX_ERROR, this.file.path)
      : object(new Map([...attributes, ...blocks]));
  }

  /** `member` is the only part that is wanted, if there is one. */
  private variable(name: string, member: string | undefined): Value | undefined {
    const unit = this.position.includer ?? this;
    if (name === 'local') return this.allLocals();
    if (name === 'dependency') return dependenciesOf(unit, member);
    // Terragrunt does not hand them on to an included file.
    if (name === 'values') return this.position.values ?? outOfSight('values');
    if (name === 'feature') return featuresOf(unit);
    if (name !== 'include') return undefined;
    const exposed = ({ config, unread }: Include): Value => config?.exposed() ?? unread();
    const bare = this.includes.find(({ label }) => label === '');
    if (bare && this.includes.length === 1) return exposed(bare);
    const wanted = this.includes.filter(({ label }) => label === (member ?? label));
    return object(new Map(wanted.map((each) => [each.label, exposed(each)])));
  }

  private allLocals(): Value {
    return object(new Map([...this.locals].map(([name, node]) => [name, this.valueOf(node, 'local')])));
  }

  private missing(key: string): Value {
    return this.file.errors.length > 0 ? unevaluated(SYNTAX_ERROR, key) : failure(`there is no ${key}`);
  }

  private include(node: Block): Include {
    const { reading, position } = this;
    const given = this.argument(node, 'path') ?? UNSET;
    const written = knownText(given);
    const path = written === undefined ? undefined : resolve(position.folder, written);
    reading.notePath(position.folder, given);
    const file = path === undefined ? undefined : reading.parse(path);
    if (!file)
      reading.note(
        { file: this.file, span: node.type },
        'The included file was not found, so what it sets is not known.',
      );
    const strategy = MERGE_STRATEGIES.find((each) => each === knownText(this.argument(node, 'merge_strategy')));
    const included = { folder: position.folder, includer: this, foundIn: dirname(path ?? '') };
    const config = file && new Config(file, reading, included, this.readers);
    const unread = lazy(() => reading.anyFileAt(position.folder, searchedName(given)));
    return { label: node.labels[0]?.text ?? '', node, config, strategy: strategy ?? 'shallow', unread };
  }
}

/** What an open call of `find_in_parent_folders()` looks for. Any other path stands for itself. */
function searchedName(path: Value): Value {
  return (path.kind === 'unknown' && path.operation === 'find_in_parent_folders()' && path.operands[0]) || path;
}

/** A block, and the file in whose scope it stands. */
export interface Written {
  readonly config: Config;
  readonly node: Block;
}

/** What a var file sets. */
export function varFileValues(file: SourceFile, reading: Reading, position: Viewpoint): Mapping {
  const config = new Config(file, reading, position);
  return object(new Map(file.body.attributes.map((node) => [node.name.text, config.valueOf(node, 'var-file')])));
}

/** The `source` of the `terraform` block, from the last file that has one. */
export function unitSourceOf(unit: Config): (Declared<Attribute> & { readonly value: Value }) | undefined {
  for (const config of unit.merged.reverse()) {
    const [node] = blocksOfType(config.file.body, 'terraform').flatMap(
      ({ body }) => attributeNamed(body, 'source') ?? [],
    );
    if (node) return { file: config.file, node, value: config.valueOf(node) };
  }
  return undefined;
}

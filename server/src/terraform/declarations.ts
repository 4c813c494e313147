import { BOOLEANS } from '../syntax/literals';
import { contains } from '../syntax/spans';
import { strayNamesIn } from '../syntax/strays';
import type { Attribute, Block, Body, Node, SourceFile } from '../syntax/tree';
import { attributeNamed, blocksOfType, unwrap } from '../syntax/walk';
import { obtain } from '../text/caching';
import { localNameIn, printName, type LocalName, type ResourceMode } from './address';
import { isIgnoreAll } from './attribute-path';

/** A node and the file it stands in. Override files make one block's parts come from several files. */
export interface Declared<T> {
  readonly file: SourceFile;
  readonly node: T;
}

export function isWithin(inner: Declared<Node>, outer: Declared<Node>): boolean {
  return inner.file.path === outer.file.path && contains(outer.node, inner.node);
}

/** A block's contents, with any overrides applied. */
export interface Contents {
  readonly attributes: ReadonlyMap<string, Declared<Attribute>>;
  readonly blocks: readonly Declared<Block>[];
  /** Something that looks absent may be half typed. */
  readonly damaged: boolean;
  /** Where the damage is no more than names without a value: those. */
  readonly strays?: readonly string[] | undefined;
}

/** Whether an argument that looks absent may be the one that is being typed. */
export function mayBeHalfTyped({ damaged, strays }: Pick<Contents, 'damaged' | 'strays'>, name: string): boolean {
  return damaged && (strays?.some((stray) => name.startsWith(stray)) ?? true);
}

export interface Declaration extends Declared<Block> {
  /** How expressions refer to it: `var.x`, `module.x`, `TYPE.NAME` or `data.TYPE.NAME`; for an output, `output.x`. */
  readonly key: string;
  readonly name: string;
  readonly contents: Contents;
  /** The arguments of its `lifecycle` block. */
  readonly lifecycle: Contents;
}

export interface ResourceDeclaration extends Declaration, LocalName {
  readonly mode: ResourceMode;
}

export interface CallDeclaration extends Declaration, LocalName {
  readonly mode: 'module';
}

/** Terraform's own arguments and blocks in a resource, and `timeouts`: a change to one of these plans nothing by itself. */
export const META_ARGUMENTS: ReadonlySet<string> = new Set([
  'count',
  'for_each',
  'depends_on',
  'provider',
  'lifecycle',
  'provisioner',
  'connection',
  'timeouts',
]);

/** What decides which instances a block has. OpenTofu's `enabled` stands in its `lifecycle`. */
function repeating<T>(own: (name: string) => T | undefined, inLifecycle: typeof own): T | undefined {
  return own('count') ?? own('for_each') ?? inLifecycle('enabled');
}

export function repetitionOf({ contents, lifecycle }: Declaration): Declared<Attribute> | undefined {
  return repeating(
    (name) => contents.attributes.get(name),
    (name) => lifecycle.attributes.get(name),
  );
}

/** The same in one piece of text, with no override file laid over it. */
export function repetitionIn({ body }: Block): Attribute | undefined {
  const [lifecycle] = blocksOfType(body, 'lifecycle');
  return repeating(
    (name) => attributeNamed(body, name),
    (name) => lifecycle && attributeNamed(lifecycle.body, name),
  );
}

export function repeatedBy(declaration: Declaration): 'count' | 'for_each' | 'enabled' | undefined {
  return repetitionOf(declaration)?.node.name.text as ReturnType<typeof repeatedBy>;
}

/** Which module a call is of, the more telling first. */
export const MODULE_ARGUMENTS = ['version', 'source'] as const;

/** Terraform's own arguments in a module call. */
export const CALL_META_ARGUMENTS: readonly string[] = [
  'count',
  'for_each',
  'providers',
  'depends_on',
  'source',
  'version',
];

/** The arguments of a call that are for the module. */
export function inputsOf({ contents }: CallDeclaration): [name: string, Declared<Attribute>][] {
  return [...contents.attributes].filter(([name]) => !CALL_META_ARGUMENTS.includes(name));
}

export const NO_CONTENTS: Contents = { attributes: new Map(), blocks: [], damaged: false };

/** Trees outlive an edit of another file, and a body serves every instance of its block. */
const knownContents = new WeakMap<Body, Contents>();

export function contentsOf(file: SourceFile, body: Body): Contents {
  return obtain(knownContents, body, () => ({
    attributes: new Map(body.attributes.map((node) => [node.name.text, { file, node }])),
    blocks: body.blocks.map((node) => ({ file, node })),
    damaged: body.damaged,
    strays: body.damaged ? strayNamesIn(file, body) : undefined,
  }));
}

/** A top-level block's `key`. Undefined for one that nothing refers to by name, such as `provider` or `moved`. */
export function keyOfBlock({ type, labels }: Block): string | undefined {
  const names = [type.text, ...labels.map(({ text }) => text)];
  if (type.text === 'variable' || type.text === 'output')
    return `${type.text === 'variable' ? 'var' : 'output'}.${names[1]}`;
  const local = ['resource', 'data', 'module'].includes(type.text) ? localNameIn(names) : undefined;
  return local && printName(local.name);
}

export function declare(file: SourceFile, node: Block, key: string): Declaration {
  const [lifecycle] = blocksOfType(node.body, 'lifecycle');
  return {
    file,
    node,
    key,
    name: node.labels.at(-1)?.text ?? '',
    contents: contentsOf(file, node.body),
    lifecycle: lifecycle ? contentsOf(file, lifecycle.body) : NO_CONTENTS,
  };
}

/** The type of block that a nested block makes: its own, or the label of a `dynamic`. */
export function generatedType(block: Block): string {
  return block.type.text === 'dynamic' ? (block.labels[0]?.text ?? '') : block.type.text;
}

/** The names of the arguments and of the types of nested block that are written. */
export function namesIn({ attributes, blocks }: Contents): string[] {
  return [...new Set([...attributes.keys(), ...blocks.map(({ node }) => generatedType(node))])];
}

/** Terraform's merge: arguments one by one, nested blocks type by type, and `lifecycle` argument by argument. */
export function overridden<T extends Declaration>(base: T, override: Declaration): T {
  return {
    ...base,
    contents: merge(base.contents, override.contents),
    lifecycle: merge(base.lifecycle, withoutIdleArguments(override.lifecycle, base.lifecycle)),
  };
}

/** Terraform and OpenTofu accept these in an override file, and pass over them. */
const NOT_OVERRIDDEN = ['replace_triggered_by', 'enabled'];

/** An override's `ignore_changes` counts only when it names something, and never undoes `all`. */
function withoutIdleArguments(override: Contents, base: Contents): Contents {
  const [earlier, later] = [base, override].map(({ attributes }) => attributes.get('ignore_changes')?.node.value);
  const keepsIgnores = isIgnoreAll(earlier) || (later?.kind === 'tuple' && later.items.length === 0);
  const idle = keepsIgnores ? [...NOT_OVERRIDDEN, 'ignore_changes'] : NOT_OVERRIDDEN;
  return { ...override, attributes: new Map([...override.attributes].filter(([name]) => !idle.includes(name))) };
}

function merge(base: Contents, override: Contents): Contents {
  const types = new Set(override.blocks.map(({ node }) => generatedType(node)));
  // JSON syntax writes a nested block as an attribute, so each kind can replace the other.
  const keptAttributes = [...base.attributes].filter(([name]) => !types.has(name));
  const keptBlocks = base.blocks.filter(({ node }) => {
    const type = generatedType(node);
    return !types.has(type) && !override.attributes.has(type);
  });
  return {
    attributes: new Map([...keptAttributes, ...override.attributes]),
    blocks: [...keptBlocks, ...override.blocks],
    damaged: base.damaged || override.damaged,
  };
}

/** The value of an argument that is a plain string, as a module's `source` is. */
export function literalString(contents: Contents, name: string): string | undefined {
  const value = contents.attributes.get(name)?.node.value;
  return value?.kind === 'literal' && value.value !== null ? String(value.value) : undefined;
}

/** One of Terraform's own switches. Undefined where it is left out, or is not spelled as a bool. */
export function literalFlag(contents: Contents, name: string): boolean | undefined {
  const written = contents.attributes.get(name)?.node.value;
  const value = written && unwrap(written);
  return value?.kind === 'literal' ? BOOLEANS.get(String(value.value)) : undefined;
}

/** For a variable or an output. */
export function isDeclaredSensitive(contents: Contents): boolean {
  return literalFlag(contents, 'sensitive') === true;
}

/** For a variable, whose default then stands in for a null. */
export function rejectsNull(contents: Contents): boolean {
  return literalFlag(contents, 'nullable') === false;
}

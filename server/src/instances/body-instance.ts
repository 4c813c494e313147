import { bind, siteOf, type Context } from '../expressions/context';
import { evaluate } from '../expressions/evaluate';
import { TrackedCache } from '../memo/tracked-cache';
import { iteratorOf } from '../syntax/references';
import type { Attribute, Block, Expression } from '../syntax/tree';
import { attributeNamed, contentOf } from '../syntax/walk';
import { ANY_KEY } from '../terraform/address';
import {
  contentsOf,
  generatedType,
  namesIn,
  NO_CONTENTS,
  type Contents,
  type Declaration,
  type Declared,
} from '../terraform/declarations';
import { eachBranch } from '../values/choice';
import { convert } from '../values/convert';
import { passThrough } from '../values/provenance';
import { BOOL } from '../values/types';
import { unevaluated } from '../values/unknown';
import { isFalse, isTrue, UNSET, type Value } from '../values/value';
import type { Evaluation } from './evaluation';
import type { ModuleInstance } from './module-instance';
import { ALWAYS, elementAsObject, keyedElements, possibleElements, withinInstanceLimit } from './repetition';
import type { Aspect } from './text-questions';

/** One nested block, written out or made by a `dynamic`. */
export interface BlockInstance {
  /** The block as written: for a generated one, the whole `dynamic`. */
  readonly declared: Declared<Block>;
  /** The value of the `for_each`, for a generated block. */
  readonly forEach: Value | undefined;
  /** True, or a choice of true and false. It leaves out the presence of whatever holds the block. */
  readonly presence: Value;
  /** It stands for any number of blocks, as the `for_each` cannot be known. */
  readonly standsForMany: boolean;
  readonly body: BodyInstance;
}

/** The arguments and nested blocks of a resource instance or of a block in it, evaluated on demand. */
export class BodyInstance {
  private readonly values: TrackedCache<Evaluation, string, Value>;
  private readonly nested: TrackedCache<Evaluation, string, readonly BlockInstance[]>;

  constructor(
    private readonly module: ModuleInstance,
    /** For messages, such as `aws_eks_node_group.a.remote_access`. */
    private readonly label: string,
    private readonly written: Contents,
    readonly context: Context,
    /** Whether the schema has nested blocks at a dotted path from here. */
    readonly takesBlocks: (path: string) => boolean,
    /** The resource, for its own body. Whoever reaches a nested body has noted all of its text. */
    private readonly owner?: Declaration,
  ) {
    this.values = new TrackedCache(module.evaluation.tracker);
    this.nested = new TrackedCache(module.evaluation.tracker);
  }

  get contents(): Contents {
    this.noteText('whole');
    return this.written;
  }

  /** Undefined when the argument is not written. If `damaged`, it may be half typed. */
  argument(name: string): Value | undefined {
    this.noteText({ member: name });
    const attribute = this.written.attributes.get(name);
    if (!attribute || this.isBlockInJson(name)) return undefined;
    const label = `${this.label}.${name}`;
    return this.values.get(
      name,
      () => this.module.valueOf(label, attribute, 'argument', this.context),
      () => unevaluated('it refers to itself', this.module.address.qualify(label)),
    );
  }

  get damaged(): boolean {
    this.noteText('header');
    return this.written.damaged;
  }

  /** The names of the arguments and of the types of nested block that are written. */
  names(): string[] {
    this.noteText('names');
    return namesIn(this.written);
  }

  blockTypes(): string[] {
    return this.names().filter((name) => this.hasBlocks(name));
  }

  hasBlocks(type: string): boolean {
    this.noteText({ member: type });
    return this.written.blocks.some(({ node }) => generatedType(node) === type) || this.isBlockInJson(type);
  }

  blocks(type: string): readonly BlockInstance[] {
    this.noteText({ member: type });
    const instantiateAll = (): BlockInstance[] => {
      const attribute = this.written.attributes.get(type);
      const written = this.written.blocks.filter(({ node }) => generatedType(node) === type);
      return [...written, ...(attribute ? blocksInJson(attribute) : [])].flatMap((block) =>
        this.instantiate(type, block),
      );
    };
    return this.nested.get(type, instantiateAll, () => []);
  }

  /** Evaluates all of one argument or type of nested block, for the sake of what that reads or finds failing. */
  evaluateMember(name: string): void {
    this.argument(name);
    for (const { body } of this.blocks(name)) for (const inner of body.names()) body.evaluateMember(inner);
  }

  /** The `for_each` of every `dynamic` of a type, whether or not it makes any block. */
  forEachsOf(type: string): Value[] {
    this.noteText({ member: type });
    return this.written.blocks
      .filter(({ node }) => node.type.text === 'dynamic' && generatedType(node) === type)
      .map(({ file, node }) => this.forEachOf(`${this.label}.${type}`, node, { ...this.context, file }));
  }

  /** JSON syntax writes a nested block as it does an argument. */
  private isBlockInJson(name: string): boolean {
    const attribute = this.written.attributes.get(name);
    const kind = attribute?.file.format === 'json' ? attribute.node.value.kind : undefined;
    return (kind === 'object' || kind === 'tuple') && this.takesBlocks(name);
  }

  private noteText(aspect: Aspect): void {
    if (this.owner) this.module.noteText(this.owner, aspect);
  }

  private instantiate(type: string, declared: Declared<Block>): BlockInstance[] {
    const { file, node } = declared;
    const [label, context] = [`${this.label}.${type}`, { ...this.context, file }];
    const takesBlocks = (path: string): boolean => this.takesBlocks(`${type}.${path}`);
    if (node.type.text !== 'dynamic') {
      const body = new BodyInstance(this.module, label, contentsOf(file, node.body), context, takesBlocks);
      return [{ declared, forEach: undefined, presence: ALWAYS, standsForMany: false, body }];
    }
    const forEach = this.forEachOf(label, node, context);
    const content = contentOf(node);
    const contents = content ? contentsOf(file, content.body) : { ...NO_CONTENTS, damaged: true };
    return possibleElements(forEach, keyedElements, context.bindings).map((element) => {
      const { id, presence } = element;
      const bound = bind(context, iteratorOf(node) ?? type, elementAsObject(element));
      const body = new BodyInstance(this.module, label, contents, bound, takesBlocks);
      return { declared, forEach, presence, standsForMany: id === ANY_KEY, body };
    });
  }

  private forEachOf(label: string, dynamic: Block, context: Context): Value {
    const node = attributeNamed(dynamic.body, 'for_each');
    const name = `for_each of ${this.module.address.qualify(label)}`;
    if (!node) return unevaluated('it has no for_each', name);
    const site = siteOf(context, node);
    return this.module.evaluation.named(name, site, () =>
      passThrough(withinInstanceLimit(evaluate(node.value, context), false), 'argument', site),
    );
  }
}

/** Not every schema is known, so an object is also taken as a block whenever one is asked for. */
function blocksInJson({ file, node }: Declared<Attribute>): Declared<Block>[] {
  if (file.format !== 'json') return [];
  const asBlocks = (value: Expression): Block[] => {
    if (value.kind === 'tuple') return value.items.flatMap(asBlocks);
    if (value.kind !== 'object') return [];
    const attributes = value.items.flatMap(({ key, equals, value: inner, start, end }): Attribute[] => {
      if (key.kind !== 'literal' || key.value === '//') return [];
      return [
        {
          kind: 'attribute',
          name: { text: String(key.value), start: key.start, end: key.end },
          equals,
          value: inner,
          start,
          end,
        },
      ];
    });
    const body = { attributes, blocks: [], damaged: value.damaged, start: value.start + 1, end: value.end - 1 };
    return [{ kind: 'block', type: node.name, labels: [], body, start: node.start, end: node.end }];
  };
  return asBlocks(node.value).map((block) => ({ file, node: block }));
}

/** Terraform treats an argument that is left out as null. */
export function argumentOrNull(body: Pick<BodyInstance, 'argument'> | undefined, name: string): Value {
  return body?.argument(name) ?? UNSET;
}

/** For an argument that takes a bool, to which Terraform converts "true" and "false". */
export function flagIn(body: Pick<BodyInstance, 'argument'>, name: string): Value {
  return convert(argumentOrNull(body, name), BOOL);
}

/** A body as it is written, or as a prior state has it. */
export interface ReadableBody {
  argument(name: string): Value | undefined;
  blocks(type: string): readonly { readonly presence: Value; readonly body: ReadableBody }[];
}

/**
 * An argument of a block that is there at most once. Which block that is may rest on the conditions of several
 * `dynamic`s.
 */
export function argumentInBlock(body: ReadableBody | undefined, type: string, name: string): Value | undefined {
  return body?.blocks(type).reduce<Value | undefined>((earlier, { presence, body: inner }) => {
    if (isTrue(presence)) return inner.argument(name);
    return eachBranch(presence, (isThere) => (isFalse(isThere) ? (earlier ?? UNSET) : argumentOrNull(inner, name)));
  }, undefined);
}

/** The same, as it is wherever such a block is there at all. */
export function argumentIfThere(body: ReadableBody, type: string, name: string): Value {
  const [only, another] = body.blocks(type);
  return another ? (argumentInBlock(body, type, name) ?? UNSET) : argumentOrNull(only?.body, name);
}

/** The blocks at the end of a path of block types. */
export function blocksAt<Nested extends { readonly body: { blocks(type: string): readonly Nested[] } }>(
  body: { blocks(type: string): readonly Nested[] },
  type: string,
  ...deeper: readonly string[]
): readonly Nested[] {
  return deeper.reduce((blocks, next) => blocks.flatMap((block) => block.body.blocks(next)), body.blocks(type));
}

/** It is there in every run, and just once. */
export function isSureBlock({ presence, standsForMany }: Pick<BlockInstance, 'presence' | 'standsForMany'>): boolean {
  return isTrue(presence) && !standsForMany;
}

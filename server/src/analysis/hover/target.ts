// What the pointer rests on, judged from the syntax alone.
import { dirname } from '../../files/paths';
import { headerOf } from '../../instances/places';
import { isEntry } from '../../syntax/key-paths';
import { touches } from '../../syntax/spans';
import type { Block, Node, SourceFile, Span } from '../../syntax/tree';
import { nodesAt } from '../../syntax/walk';
import { generatedType, type Declared } from '../../terraform/declarations';
import { isUsersFile } from '../../terraform/problem';
import { pathOf, type Step, type Trace } from '../../values/trace';

/** A name inside a managed resource, or its type. */
export interface ResourceTarget {
  readonly span: Span;
  readonly type: string;
  readonly name: string;
  /** The blocks around the argument, then the argument; empty for the resource's type. */
  readonly steps: readonly { readonly name: string; readonly node: Node }[];
}

/** A name under which a value is written or read. */
export interface SourceTarget {
  readonly span: Span;
  /** As in a reference, for a variable or a local that has no value here. */
  readonly name: string;
  /** Equal to `siteKey` of the steps that a value takes through it. */
  readonly key: string;
  /** The value, where the name is that of an argument or an entry. */
  readonly written?: Node | undefined;
  /** Set for a nested block, which stands for every argument in it. */
  readonly block?: Declared<Node>;
}

interface Label {
  readonly text: string;
  readonly span: Span;
}

const NAMED_STEPS: readonly Step[] = [
  'entry',
  'local',
  'default',
  'var-file',
  'input',
  'variable',
  'output',
  'argument',
];

export function isStepThrough({ key, block }: SourceTarget, { step, site }: Trace): boolean {
  if (block) return step === 'argument' && site?.file.path === block.file.path && touches(block.node, site.node.start);
  return (
    site !== undefined &&
    NAMED_STEPS.includes(step) &&
    isUsersFile(site.file) &&
    siteKey(site.file, site.node, step === 'local') === key
  );
}

/** The value that a user would edit to change a step: for a variable, where it is given one. */
export function givenAt(step: Trace): Declared<Node> | undefined {
  const site = pathOf(step).find((each) => each.site && isEntry(each.site.node))?.site;
  return site && isEntry(site.node) && isUsersFile(site.file) ? { file: site.file, node: site.node.value } : undefined;
}

/** Variables and locals go by name, so that a reference finds them. */
function siteKey(file: SourceFile, node: Node, isLocal: boolean): string {
  if (node.kind === 'block' && node.type.text === 'variable') return namedKey(file, 'var', node.labels[0]?.text);
  if (node.kind === 'attribute' && isLocal) return namedKey(file, 'local', node.name.text);
  return placeKey({ file, node });
}

/** By position, as an argument of a nested block in JSON syntax is another node when it is evaluated. */
export function placeKey({ file, node }: Declared<Node>): string {
  return `${file.path}\n${node.start}`;
}

function namedKey(file: SourceFile, kind: string, name = ''): string {
  return `${dirname(file.path)}\n${kind}.${name}`;
}

export function resourceTargetAt(file: SourceFile, offset: number): ResourceTarget | undefined {
  const [resource, ...inside] = nodesAt(file.body, offset);
  const [type, name] = resource?.kind === 'block' && resource.type.text === 'resource' ? resource.labels : [];
  if (!type || !name) return undefined;
  const about = { type: type.text, name: name.text };
  if (touches(type, offset)) return { ...about, span: type, steps: [] };

  const steps: { name: string; node: Node }[] = [];
  let dynamic: Block | undefined;
  for (const node of inside) {
    // All that a dynamic block holds is its own business, but for its content.
    if (dynamic) {
      if (node.kind !== 'block' || node.type.text !== 'content') return undefined;
      dynamic = undefined;
      continue;
    }
    const label = labelOf(node, file);
    if (!label) continue;
    steps.push({ name: label.text, node });
    if (touches(label.span, offset)) return { ...about, span: label.span, steps };
    if (node.kind === 'block' && node.type.text === 'dynamic') dynamic = node;
  }
  return undefined;
}

/** JSON syntax does not tell a block from an argument, so that `isBlock` has to. */
export function blockTargetOf(
  file: SourceFile,
  { span, steps }: ResourceTarget,
  isBlock = false,
): SourceTarget | undefined {
  const { node, name = '' } = steps.at(-1) ?? {};
  return node && (isBlock || node.kind === 'block')
    ? { span, name, key: placeKey({ file, node }), block: { file, node } }
    : undefined;
}

function labelOf(node: Node, file: SourceFile): Label | undefined {
  if (node.kind === 'block') return { text: generatedType(node), span: hoverableHeaderOf(node, file) };
  // JSON syntax writes a nested block as an object.
  return node.kind === 'attribute' || file.format === 'json' ? nameOf(node, file) : undefined;
}

export function sourceTargetAt(file: SourceFile, offset: number): SourceTarget | undefined {
  const nodes = nodesAt(file.body, offset);
  const [top] = nodes;
  const topType = top?.kind === 'block' ? top.type.text : undefined;
  for (const [depth, node] of nodes.entries()) {
    if (node.kind === 'member' && node.object.kind === 'identifier' && ['var', 'local'].includes(node.object.name)) {
      return {
        span: node,
        name: `${node.object.name}.${node.name.text}`,
        key: namedKey(file, node.object.name, node.name.text),
      };
    }
    const label = nameOf(node, file);
    if (label && touches(label.span, offset)) {
      return {
        span: label.span,
        name: label.text,
        key: siteKey(file, node, topType === 'locals' && depth === 1),
        written: isEntry(node) ? node.value : undefined,
      };
    }
  }
  return undefined;
}

function nameOf(node: Node, file: SourceFile): Label | undefined {
  if (node.kind === 'attribute') return { text: node.name.text, span: node.name };
  if (node.kind === 'block' && node.type.text === 'variable')
    return { text: `var.${node.labels[0]?.text ?? ''}`, span: hoverableHeaderOf(node, file) };
  const key = node.kind === 'object-item' ? node.key : undefined;
  return key?.kind === 'literal' ? { text: String(key.value), span: key } : undefined;
}

/** The type and the labels, unless JSON syntax puts them far apart. */
function hoverableHeaderOf(node: Block, file: SourceFile): Span {
  return file.format === 'json' ? (node.labels.at(-1) ?? node.type) : headerOf({ file, node }).span;
}

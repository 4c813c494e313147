// Writes our expressions and hcl2json's in one notation, so that they can be compared as text.
import type { Expression } from '../../server/src/syntax/tree';
import { childrenOf } from '../../server/src/syntax/walk';

export interface ReferenceNode {
  readonly type: string;
  readonly children: readonly ReferenceNode[];
  readonly meta?: {
    readonly type?: string;
    readonly value?: string;
    readonly name?: string;
    readonly operator?: string;
    readonly keyVar?: string;
    readonly valVar?: string;
    readonly groupedValue?: boolean;
    readonly expandedFinalArgument?: boolean;
    readonly traversal?: readonly { readonly type: string; readonly segment: string }[];
  };
}

const OPERATORS: Readonly<Record<string, string>> = {
  logicalOr: '||',
  logicalAnd: '&&',
  logicalNot: '!',
  equal: '==',
  notEqual: '!=',
  lessThan: '<',
  lessThanOrEqual: '<=',
  greaterThan: '>',
  greaterThanOrEqual: '>=',
  add: '+',
  subtract: '-',
  negate: '-',
  multiply: '*',
  divide: '/',
  modulo: '%',
};

/** hcl2json's tree has no decoded text, so every string is `text` here and is compared in strings.ts. */
export function shapeOf(node: Expression, source: string): string {
  const of = (child: Expression): string => shapeOf(child, source);
  const all = (): string => (childrenOf(node) as Expression[]).map(of).join(', ');
  switch (node.kind) {
    case 'literal':
      return typeof node.value === 'string' ? 'text' : source.slice(node.start, node.end);
    case 'identifier':
      return node.name;
    case 'member':
      return `${of(node.object)}.${node.name.text}`;
    case 'index':
      return `${of(node.collection)}[${node.key.kind === 'literal' ? '' : of(node.key)}]`;
    case 'splat-item':
      return '_';
    case 'parenthesized':
      return `(${all()})`;
    case 'call':
      return `${node.name.text}(${all()}${node.expandLast ? '...' : ''})`;
    case 'unary':
    case 'binary':
      return `${node.operator}(${all()})`;
    case 'template':
      return node.unwrapped ? `unwrap(${all()})` : template(node.parts.map(of));
    case 'for':
      return `for ${node.keyName ?? ''} ${node.valueName}(${all()}${node.grouped ? '...' : ''})`;
    case 'template-for':
      return `join(for ${node.keyName ?? ''} ${node.valueName}(${all()}))`;
    case 'object': {
      const isBare = (key: Expression): boolean => key.kind === 'literal' && /^[^"<\d]/.test(source.charAt(key.start));
      return `object(${node.items.map(({ key, value }) => `${isBare(key) ? '_' : `(${of(key)})`}, ${of(value)}`).join(', ')})`;
    }
    default:
      return `${node.kind}(${all()})`;
  }
}

export function shapeOfReference({ type, children, meta = {} }: ReferenceNode): string {
  const parts = children.map(shapeOfReference);
  const all = parts.join(', ');
  const steps = (meta.traversal ?? [])
    .map((step) => (step.type === 'nameTraversal' ? `.${step.segment}` : '[]'))
    .join('');
  switch (type) {
    case 'literalValue':
      return meta.type === 'string' ? 'text' : (meta.value ?? '');
    case 'scopeTraversal':
      return steps.slice(1);
    case 'relativeTraversal':
      return all + steps;
    case 'index':
      return `${parts[0]}[${parts[1]}]`;
    // Parentheses, an object's key, or the element of a splat.
    case '':
      return parts.length === 0 ? '_' : `(${all})`;
    case 'function':
      return `${meta.name}(${all}${meta.expandedFinalArgument ? '...' : ''})`;
    case 'unaryOp':
    case 'binaryOp':
      return `${OPERATORS[meta.operator ?? '']}(${all})`;
    case 'template':
      return template(parts);
    case 'templateWrap':
      return `unwrap(${all})`;
    case 'templateJoin':
      return `join(${all})`;
    case 'for':
      return `for ${meta.keyVar} ${meta.valVar}(${all}${meta.groupedValue ? '...' : ''})`;
    default:
      return `${type}(${all})`;
  }
}

function template(parts: readonly string[]): string {
  return parts.length <= 1 && (parts[0] ?? 'text') === 'text' ? 'text' : `template(${parts.join(', ')})`;
}

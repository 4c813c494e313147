// hcl2json decodes a string only when it is an attribute's whole value, so each is compared by itself.
import type { Expression, Literal, Node } from '../../server/src/syntax/tree';
import { childrenOf } from '../../server/src/syntax/walk';

export interface StringCase {
  /** The string as written, with `x` for each expression in it. */
  readonly source: string;
  /** What hcl2json prints for that, if we decoded it as HCL does. */
  readonly printed: string;
}

export function stringsIn(node: Node, text: string): StringCase[] {
  const isString = (node.kind === 'template' || node.kind === 'literal') && /["<]/.test(text.charAt(node.start));
  if (!isString) return childrenOf(node).flatMap((child) => stringsIn(child, text));
  if (node.kind === 'literal') return [{ source: text.slice(node.start, node.end), printed: escaped(node) }];

  const contentStart = text[node.start] === '"' ? node.start + 1 : text.indexOf('\n', node.start) + 1;
  const holes: Expression[] = [];
  const hole = (expression: Expression): string => (holes.push(expression), 'x');
  const branch = (template: Expression): string => (childrenOf(template) as Expression[]).map(print).join('');
  const print = (part: Expression): string => {
    if (part.kind === 'literal' && (part.start === contentStart || text[part.start - 1] === '}')) return escaped(part);
    if (part.kind === 'template-for') {
      const names = part.keyName === undefined ? part.valueName : `${part.keyName}, ${part.valueName}`;
      return `%{for ${names} in ${hole(part.collection)}}${branch(part.body)}%{endfor}`;
    }
    if (part.kind !== 'conditional' || text[part.start] !== '%') return `\${${hole(part)}}`;
    const [test, whenTrue, whenFalse] = [hole(part.test), branch(part.whenTrue), branch(part.whenFalse)];
    return `%{if ${test}}${whenTrue}${whenFalse && `%{else}${whenFalse}`}%{endif}`;
  };
  const printed = branch(node);
  const between = [{ end: node.start }, ...holes].map(({ end }, index) =>
    text.slice(end, holes[index]?.start ?? node.end),
  );
  return [{ source: between.join(' x '), printed }, ...holes.flatMap((inner) => stringsIn(inner, text))];
}

function escaped({ value }: Literal): string {
  return String(value).replace(/([$%])\{/g, '$1$1{');
}

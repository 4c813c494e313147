// Derives a prefix from a name: the same text, less whatever is random or differs on each plan.
import type { ResourceInstance } from '../../../instances/resource-instance';
import type { NodeGroup } from '../../../pools/node-group';
import { LONGEST_PREFIX } from '../../../providers/eks-node-group';
import { isCopyable, quote, sourceOf } from '../../../rewrite/hcl-text';
import { isBlankLiteral } from '../../../syntax/blank-tests';
import { escapeString } from '../../../syntax/escaping';
import { entryNamed } from '../../../syntax/key-paths';
import type { Call, Expression, SourceFile } from '../../../syntax/tree';
import { calledName, nodesIn, spanText, unwrap } from '../../../syntax/walk';
import { repetitionOf } from '../../../terraform/declarations';
import { referencesIn } from '../../../terraform/reference';
import { variablesThroughLocals } from '../../../terraform/uses';
import { branchesOf } from '../../../values/choice';
import { restsOnDefault } from '../../../values/provenance';
import { isPlainName, mentions, selectionIn } from '../expression-text';
import { hasKey } from '../key-guard';
import { wouldBe } from '../would-be';
import { isImpure, ownRandomsIn } from './naming';

const LEADING_SEPARATORS = /^[-_]+/;
const TRAILING_SEPARATORS = /[-_]+$/;

const GAP = { kind: 'gap' } as const;
/** Literal text, or an expression to interpolate. */
interface Part {
  readonly kind: 'text' | 'code';
  readonly text: string;
}
/** A gap is where the part that varies stood. */
type Piece = Part | typeof GAP;

/** HCL for the prefix of every instance of one resource block, or undefined if no text would do for all. */
export function prefixFor(groups: readonly NodeGroup[], file: SourceFile, name: Expression): string | undefined {
  const found = piecesOf(groups, file, name);
  if (!found.every((piece) => piece !== undefined)) return undefined;
  const pieces = closeGaps(found);
  const [only = text(groups[0]?.resource.declaration.name ?? 'nodes')] = pieces;
  if (pieces.length <= 1 && only.kind === 'text')
    return quote(`${only.text.slice(0, LONGEST_PREFIX - 1).replace(TRAILING_SEPARATORS, '')}-`);

  const inside = pieces
    .map((piece) => (piece.kind === 'code' ? `\${${piece.text}}` : escapeString(piece.text)))
    .join('');
  const plain = `"${inside}-"`;
  const fits = (group: NodeGroup): boolean =>
    branchesOf(wouldBe(plain, group.resource.body.context)).every(
      (prefix) => prefix.kind === 'string' && prefix.value.length <= LONGEST_PREFIX && !restsOnDefault(prefix),
    );
  const whole = pieces.length === 1 && only.kind === 'code' ? only.text : `"${inside}"`;
  const prefix = groups.every(fits) ? plain : `"\${substr(${whole}, 0, ${LONGEST_PREFIX - 1})}-"`;
  const isOptional = found.length === 1 && groups[0] && mayBeLeftOut(name, groups[0].resource);
  return isOptional ? `${hasKey(whole)} ? ${prefix} : null` : prefix;
}

/** Whether the text lets another instance or caller do without a name, though none does so now. */
function mayBeLeftOut(name: Expression, { declaration, module: { definition } }: ResourceInstance): boolean {
  const node = unwrap(name);
  const fallback = node.kind === 'call' && ['try', 'lookup'].includes(calledName(node)) ? node.args.at(-1) : undefined;
  if (fallback) return isBlankLiteral(fallback);
  const [from, member] = selectionIn(node);
  const forEach = from && mentions(from, 'each') ? repetitionOf(declaration)?.node : undefined;
  const settings = variablesThroughLocals(definition, forEach ?? node).flatMap((variable) => [
    ...(definition.variables.get(variable)?.contents.attributes.values() ?? []),
  ]);
  if (isPlainName(spanText(declaration.file, node)) && referencesIn(node)[0]?.kind === 'var')
    return settings.some(({ node: { name: key, value } }) => key.text === 'default' && isBlankLiteral(value));
  const types = settings.flatMap(({ node: setting }) => (setting.name.text === 'type' ? nodesIn(setting) : []));
  return types.some((each) => {
    const type = each.kind === 'object' ? entryNamed(each, String(member))?.value : undefined;
    return type?.kind === 'call' && calledName(type) === 'optional' && type.args.slice(1).every(isBlankLiteral);
  });
}

function text(value: string): Part {
  return { kind: 'text', text: value };
}

/** Undefined stands for a piece that can neither be copied nor left out. */
function piecesOf(groups: readonly NodeGroup[], file: SourceFile, written: Expression): (Piece | undefined)[] {
  const node = unwrap(written);
  const inside = (part: Expression): (Piece | undefined)[] => piecesOf(groups, file, part);
  const variesIn = (part: Expression) => (group: NodeGroup) => {
    const value = wouldBe(part, { ...group.resource.body.context, file });
    return isImpure(value) || ownRandomsIn(group, value).length > 0;
  };
  if (node.kind === 'literal') return [text(String(node.value))];
  if (!isCopyable(file, node)) return [undefined];
  const hasDirective = spanText(file, node).includes('%{');
  if (node.kind === 'template' && !hasDirective) return node.parts.flatMap(inside);
  if (!groups.some(variesIn(node))) return [{ kind: 'code', text: sourceOf(file, node) }];

  const joined = node.kind === 'call' ? partsOfCall(node) : undefined;
  if (joined) return joined.flatMap((part) => (typeof part === 'string' ? [text(part)] : inside(part)));
  const references = referencesIn(node);
  const whole = references.find((each) => each.node === node && each.member === undefined);
  const local = whole?.kind === 'local' ? groups[0]?.module.definition.locals.get(whole.name) : undefined;
  if (local) return piecesOf(groups, local.file, local.node.value);
  // What a caller passes in, or only some instances make random, is a name that has to stay.
  const isPassedIn = references.some(({ kind, node: part }) => kind === 'var' && groups.some(variesIn(part)));
  if (isPassedIn || !groups.every(variesIn(node))) return [undefined];
  return [GAP];
}

/** `join` and `format` as the text and expressions that they string together. */
function partsOfCall(call: Call): (string | Expression)[] | undefined {
  const [name, [first, ...rest]] = [calledName(call), call.args];
  if (call.expandLast || first?.kind !== 'literal' || typeof first.value !== 'string') return undefined;
  const pattern = first.value;
  const [list] = rest;
  if (name === 'join' && rest.length === 1 && list?.kind === 'tuple') {
    return list.items.flatMap((item, index) => (index === 0 ? [item] : [pattern, item]));
  }
  const texts = pattern.split(/%[sdv]/);
  if (name !== 'format' || texts.length !== rest.length + 1 || texts.some((each) => each.includes('%')))
    return undefined;
  return texts.flatMap((each, index) => [each, ...rest.slice(index, index + 1)]);
}

/** Joins what was around each gap with one separator, and leaves none at either end. */
function closeGaps(pieces: readonly Piece[]): Part[] {
  const closed: Part[] = [];
  for (const [index, piece] of pieces.entries()) {
    if (piece.kind === 'gap') continue;
    const last = closed.at(-1);
    if (piece.kind === 'text' && last?.kind === 'text') {
      const isDoubled = pieces[index - 1] === GAP && LEADING_SEPARATORS.test(piece.text);
      closed[closed.length - 1] = text(
        (isDoubled ? last.text.replace(TRAILING_SEPARATORS, '') : last.text) + piece.text,
      );
    } else closed.push(piece);
  }
  return closed
    .map((piece, index) => {
      if (piece.kind !== 'text') return piece;
      const start = index === 0 ? piece.text.replace(LEADING_SEPARATORS, '') : piece.text;
      return text(index === closed.length - 1 ? start.replace(TRAILING_SEPARATORS, '') : start);
    })
    .filter((piece) => piece.kind !== 'text' || piece.text !== '');
}

import { eachCombination } from '../values/choice';
import { convert } from '../values/convert';
import { STRING } from '../values/types';
import { derived } from '../values/unknown';
import { failure, string, type Known, type Settled, type Value } from '../values/value';
import type { Cursor } from './context';
import { computedFrom } from './operators';
import { mayBeRefused, noteRisk } from './try';

/** A longer template is kept whole inside another, so that doubling an unknown string stays cheap. */
const MAX_PIECES = 64;

/** Joins values as a template does. */
export function concatenate(parts: readonly Value[], at: Cursor): Value {
  for (const part of at.context.risks ? parts : []) {
    if (mayBeRefused(part, STRING)) noteRisk(at.context, derived('template', [part]));
  }
  const texts = parts.map((part) => convert(part, STRING));
  const joined = eachCombination(texts, (settled) => joinSettled(settled, at));
  return computedFrom(parts, at.site, joined);
}

function joinSettled(parts: readonly Settled[], { context }: Cursor): Value {
  const pieces: Value[] = [];
  for (const part of parts) {
    if (part.kind === 'failure') return part;
    if (part.kind === 'null') return failure('a template cannot include null');
    // Flattening gives one term to one string, however its templates were nested.
    const flattens = part.kind === 'unknown' && part.operation === 'template' && part.operands.length <= MAX_PIECES;
    for (const piece of flattens ? part.operands : [part]) {
      context.scope.budget.spend(piece.kind === 'string' ? piece.value.length >> 6 : 1);
      const last = pieces.at(-1);
      if (piece.kind === 'string' && last?.kind === 'string') pieces.splice(-1, 1, string(last.value + piece.value));
      else if (piece.kind !== 'string' || piece.value !== '') pieces.push(piece);
    }
  }
  const [only = string('')] = pieces;
  if (pieces.length <= 1) return only.kind === 'string' ? string(only.value.normalize()) : only;
  const excludes = (candidate: Known): boolean =>
    candidate.kind !== 'string' ||
    pieces.some((piece) => piece.kind === 'string' && !candidate.value.includes(piece.value));
  return { ...derived('template', pieces, STRING), excludes };
}

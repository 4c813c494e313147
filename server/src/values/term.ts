import { typeInTerm } from './typed-terms';
import { cachedByMembers, isSequence, type Value } from './value';

/** Longer terms are replaced by a digest, so that a term's size does not grow with the work behind it. */
const LONGEST_TERM = 240;

/** Canonical text for a value, whatever route it took. Lists and tuples read alike, as do maps and objects. */
export function termOf(value: Value): string {
  switch (value.kind) {
    case 'null':
      return 'null';
    case 'bool':
    case 'number':
      return String(value.value);
    case 'string':
      return shorten(JSON.stringify(value.value));
    case 'unknown':
      return shorten(value.term + typeInTerm(value));
    case 'failure':
      return '!failure';
    case 'choice':
      return shorten(`(${value.test.question.term}?${termOf(value.whenTrue)}:${termOf(value.whenFalse)})`);
    default:
      return collectionTerm(value);
  }
}

const collectionTerm = cachedByMembers((collection) => {
  if (isSequence(collection)) return shorten(`[${collection.items.map(termOf).join(',')}]`);
  const entries = [...collection.entries].map(([key, member]) => `${JSON.stringify(key)}=${termOf(member)}`);
  return shorten(`{${entries.sort().join(',')}}`);
});

export function shorten(term: string): string {
  if (term.length <= LONGEST_TERM) return term;
  return `#${[0x9e3779b1, 0x85ebca77, 0xc2b2ae3d].map((multiplier) => digest(term, multiplier)).join('.')}`;
}

function digest(text: string, multiplier: number): string {
  let state = text.length;
  for (let index = 0; index < text.length; index++) {
    state = Math.imul(state ^ text.charCodeAt(index), multiplier);
    state ^= state >>> 15;
  }
  return (state >>> 0).toString(36);
}

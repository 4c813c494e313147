import { code, escaped } from '../../text/markdown';
import { abridged } from '../../text/words';

const MAX_ITEMS = 8;

/** A sentence of our own, with its quoted values and Terraform's names as code. */
export function sentence(text: string): string {
  const parts = text.split(/("[^" ]*"|\w+ = \[\S*\]|[a-z\d]+(?:_[a-z\d]+)+)/i);
  return parts.map((part, at) => (at % 2 === 1 ? code(part) : escaped(part))).join('');
}

export function bullets(items: readonly string[]): string {
  return firstFew(items)
    .map((item) => `- ${item}`)
    .join('\n');
}

/** `most` items, then "and 3 more". */
export function firstFew(items: readonly string[], most = MAX_ITEMS): readonly string[] {
  return abridged(items, most + 1, 'and ');
}

export function paragraphs(...parts: readonly (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

import { code, escaped } from '../../text/markdown';
import { abridged as cutShort } from '../../text/words';

export { code };

const MAX_ITEMS = 8;

/** A sentence of our own, with its quoted values and Terraform's names as code. */
export function prose(text: string): string {
  const parts = text.split(/("[^" ]*"|\w+ = \[\S*\]|[a-z\d]+(?:_[a-z\d]+)+)/i);
  return parts.map((part, at) => (at % 2 === 1 ? code(part) : escaped(part))).join('');
}

export function bullets(items: readonly string[]): string {
  return abridged(items)
    .map((item) => `- ${item}`)
    .join('\n');
}

export function abridged(items: readonly string[], most = MAX_ITEMS): readonly string[] {
  return cutShort(items, most + 1, 'and ');
}

export function paragraphs(...parts: readonly (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

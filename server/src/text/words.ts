// Counts, lists and sentences in English.

const MAX_NAMES = 4;

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

export function capitalised(clause: string): string {
  return clause.charAt(0).toUpperCase() + clause.slice(1);
}

/** At most `most` items, of which the last may be "3 more". It never says "1 more", which is no shorter. */
export function abridged(items: readonly string[], most: number, lead = ''): readonly string[] {
  return items.length <= most ? items : [...items.slice(0, most - 1), `${lead}${items.length - most + 1} more`];
}

/** `a`, `a and b`, or `a, b, c and 3 more`. */
export function listed(names: readonly string[], most = MAX_NAMES, word: 'and' | 'or' = 'and'): string {
  const shown = abridged(names, most);
  // The first use of Intl loads locale data, which a short run would feel.
  if (shown.length < 2) return shown.join('');
  return new Intl.ListFormat('en-GB', { type: word === 'and' ? 'conjunction' : 'disjunction' }).format(shown);
}

/** At most `length` units of a text and then an ellipsis, with no character cut in half. */
export function cutAfter(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

export function cutBefore(text: string, length: number): string {
  return text.length <= length ? text : `…${text.slice(-length).replace(/^[\uDC00-\uDFFF]/, '')}`;
}

const MAX_ITEMS = 8;

/** A code span that nothing inside it can end. */
export function code(text: string): string {
  const line = text.replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu, '\ufffd');
  const longestRun = (line.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
  const fence = '`'.repeat(longestRun + 1);
  return longestRun > 0 || line === '' ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}

/** A sentence of our own, with its quoted values and Terraform's names as code. */
export function prose(text: string): string {
  return text.replace(/("[^" ]*"|\w+ = \[\S*\]|[a-z\d]+(?:_[a-z\d]+)+)|[\\`*_<>[\]]/gi, (found, name?: string) =>
    name ? code(name) : `\\${found}`,
  );
}

export function bullets(items: readonly string[]): string {
  return abridged(items)
    .map((item) => `- ${item}`)
    .join('\n');
}

export function abridged(items: readonly string[], most = MAX_ITEMS): readonly string[] {
  return items.length <= most + 1 ? items : [...items.slice(0, most), `and ${items.length - most} more`];
}

export function paragraphs(...parts: readonly (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

/** Making one takes milliseconds, and most runs need none. */
let segmenter: Intl.Segmenter | undefined;

/** The characters as a reader sees them, which is how HCL counts. Beyond ASCII it takes time in the square of the length. */
export function graphemesOf(text: string): string[] {
  if (isPlainAscii(text)) return text.split('');
  return Array.from((segmenter ??= new Intl.Segmenter('en')).segment(text), ({ segment }) => segment);
}

/** Each code unit is a character of its own. A CR is left out, as a CRLF counts as one. */
export function isPlainAscii(text: string): boolean {
  return /^[\n\t -~]*$/.test(text);
}

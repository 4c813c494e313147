import type { Invocation } from './definition';

let segmenter: Intl.Segmenter | undefined;

/** The characters as a reader sees them, which is how Terraform counts: an emoji or a CRLF is one. */
export function charactersOf(text: string, call: Invocation): string[] {
  call.spend(text.length >> 3);
  if (/^[\n\t -~]*$/.test(text)) return text.split('');
  // The segmenter takes time in the square of a text's length, so it gets one line at a time.
  return text.split(/(?<=\n)/).flatMap((line) => {
    call.spend(line.length + Math.floor(line.length ** 2 / 4096));
    return Array.from((segmenter ??= new Intl.Segmenter('en')).segment(line), ({ segment }) => segment);
  });
}

import { unicodeEscape } from '../text/printable';

const ESCAPES: Readonly<Record<string, string>> = { '"': '\\"', '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Any text as the inside of a quoted string, in which nothing is interpolated. */
export function escapeString(text: string): string {
  return (
    text
      .replace(/["\\\p{Cc}\u2028\u2029]/gu, (character) => ESCAPES[character] ?? unicodeEscape(character))
      // Doubling is the usual escape, but HCL does not undo it reliably after another `$` or `%`.
      .replace(/[$%]+(?=\{)/g, (signs) => (signs.length === 1 ? signs + signs : signs.replace(/./g, unicodeEscape)))
  );
}

const ESCAPES: Readonly<Record<string, string>> = { '"': '\\"', '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Any text as the inside of a quoted string, in which nothing is interpolated. */
export function escapeString(text: string): string {
  const unicode = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return (
    text
      .replace(/["\\\p{Cc}\u2028\u2029]/gu, (character) => ESCAPES[character] ?? unicode(character))
      // Doubling is the usual escape, but HCL does not undo it reliably after another `$` or `%`.
      .replace(/[$%]+(?=\{)/g, (signs) => (signs.length === 1 ? signs + signs : signs.replace(/./g, unicode)))
  );
}

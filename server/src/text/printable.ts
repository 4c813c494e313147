/** Control characters, line separators, and the marks that reorder text. */
const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

/** Users' text on one line, with whatever a terminal would obey spelled out as HCL and JSON spell it. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => {
    if (character === '\t') return character;
    return character === '\n' ? '\\n' : unicodeEscape(character);
  });
}

/** JSON leaves some of those characters bare; escaping them changes no value. */
export function printableJson(value: unknown): string {
  return `${JSON.stringify(value, undefined, 2).replace(UNPRINTABLE, (found) => (found === '\n' ? found : printable(found)))}\n`;
}

export function asLines(lines: readonly string[]): string {
  return lines.map((line) => `${line}\n`).join('');
}

/** One UTF-16 unit as HCL and JSON can spell it. */
export function unicodeEscape(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** For a log, or a report of a bug. */
export function stackTraceOf(error: unknown): string {
  return error instanceof Error ? (error.stack ?? error.message) : String(error);
}

import type { Span } from '../../syntax/tree';
import { SENSITIVE } from '../../values/render';

/** A string or a number as a message quotes it. A long string is cut off with an ellipsis. */
const QUOTED_VALUE = /"(?:[^"\\…]|\\.)*["…]|(?<![\w.[-])-?\d+(?:\.\d+)?(?![\w-]|\.\d)/g;

/** A string that is cut shorter than this could be the start of any. */
const SHORTEST_CUT = 8;

/** Part of a text with its secrets replaced. Lines keep their numbers. */
export function redact(text: string, part: Span, secrets: readonly Span[]): string {
  let [result, done] = ['', part.start];
  for (const { start, end } of secrets) {
    if (end <= part.start || start >= part.end) continue;
    const [from, to] = [Math.max(start, part.start), Math.min(end, part.end)];
    result += text.slice(done, from) + text.slice(from, to).replace(/[^\r\n]+/g, SENSITIVE);
    done = to;
  }
  return result + text.slice(done, part.end);
}

/** A message without the strings and numbers that stand in any of some pieces of HCL. */
export function withoutValuesOf(message: string, secrets: readonly string[]): string {
  if (secrets.length === 0) return message;
  const values = secrets.flatMap((secret) => secret.match(QUOTED_VALUE) ?? []);
  const isSecret = (quoted: string): boolean =>
    // What is left of a long value may be too little to recognise.
    quoted.endsWith('…') || values.includes(quoted);
  return message.replace(QUOTED_VALUE, (quoted) => (isSecret(quoted) ? SENSITIVE : quoted));
}

/** Whether a message quotes one of some strings, each given as it would be quoted. */
export function quotesAny(message: string | null, strings: readonly string[]): boolean {
  const isOne = (quoted: string): boolean =>
    quoted.endsWith('…') && quoted.length > SHORTEST_CUT
      ? strings.some((each) => each.startsWith(quoted.slice(0, -1)))
      : strings.includes(quoted);
  return strings.length > 0 && (message?.match(QUOTED_VALUE) ?? []).some(isOne);
}

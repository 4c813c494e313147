export const TAB = 9;
export const LINE_FEED = 10;
export const CARRIAGE_RETURN = 13;
export const SPACE = 32;
export const QUOTE = 34;
export const HASH = 35;
export const DOLLAR = 36;
export const PERCENT = 37;
export const STAR = 42;
export const MINUS = 45;
export const SLASH = 47;
export const BACKSLASH = 92;
export const OPEN_BRACE = 123;
export const TILDE = 126;

const UNICODE_NAME = /[\p{ID_Start}_][\p{ID_Continue}-]*/uy;
const NUMBER = /\d(?:\.*(?:\d|[eE][+-]?\d))*/y;

export function isDigit(code: number): boolean {
  return code >= 48 && code <= 57;
}

/** Where the identifier at `start` ends; `start` if there is none. */
export function endOfName(text: string, start: number): number {
  for (let at = start; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if ((code >= 97 && code <= 122) || code === 95 || (code >= 65 && code <= 90)) continue;
    if (at > start && (code === MINUS || isDigit(code))) continue;
    if (code < 128) return at;
    UNICODE_NAME.lastIndex = start;
    return UNICODE_NAME.test(text) ? UNICODE_NAME.lastIndex : start;
  }
  return text.length;
}

export function isIdentifier(text: string): boolean {
  return text !== '' && endOfName(text, 0) === text.length;
}

/** Like HCL's own scanner, this takes `1.2.3` as one (malformed) number. */
export function endOfNumber(text: string, start: number): number {
  NUMBER.lastIndex = start;
  NUMBER.test(text);
  return NUMBER.lastIndex;
}

/** Where the line around `offset` ends, before its LF or CRLF. */
export function endOfLine(text: string, offset: number): number {
  const feed = text.indexOf('\n', offset);
  if (feed === -1) return text.length;
  return feed > offset && text.charCodeAt(feed - 1) === CARRIAGE_RETURN ? feed - 1 : feed;
}

/** The length of the line break at `offset`; 0 if there is none. */
export function lineBreakAt(text: string, offset: number): number {
  const code = text.charCodeAt(offset);
  if (code === LINE_FEED) return 1;
  return code === CARRIAGE_RETURN && text.charCodeAt(offset + 1) === LINE_FEED ? 2 : 0;
}

/** Go's idea of white space, which differs from that of `String.trim` in U+0085 and U+FEFF. */
function isWhiteSpace(text: string, offset: number): boolean {
  const code = text.charCodeAt(offset);
  if (code < 128) return code === SPACE || (code >= TAB && code <= CARRIAGE_RETURN);
  return /\p{White_Space}/u.test(text.charAt(offset));
}

export function skipWhiteSpace(text: string, start: number, end: number): number {
  while (start < end && isWhiteSpace(text, start)) start++;
  return start;
}

export function skipWhiteSpaceBack(text: string, start: number, end: number): number {
  while (end > start && isWhiteSpace(text, end - 1)) end--;
  return end;
}

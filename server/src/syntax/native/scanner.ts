import type { BinaryOperator, Comment } from '../tree';
import {
  CARRIAGE_RETURN,
  HASH,
  LINE_FEED,
  MINUS,
  SLASH,
  SPACE,
  STAR,
  TAB,
  endOfLine,
  endOfName,
  endOfNumber,
  isDigit,
  lineBreakAt,
} from './characters';

type Bracket = '{' | '}' | '[' | ']' | '(' | ')' | '~}';
type Punctuation = BinaryOperator | Bracket | '=' | '=>' | '!' | '?' | ':' | '::' | ',' | '.' | '...' | '"';
export type Token = Punctuation | 'name' | 'number' | 'heredoc' | 'unclosed-comment' | 'unknown' | 'newline' | 'end';

/** Longest first, so that `==` wins over `=`. */
const PUNCTUATION = [
  ...(['...', '||', '&&', '==', '!=', '<=', '>=', '=>', '::', '~}'] as const),
  ...(['<', '>', '+', '-', '*', '/', '%', '{', '}', '[', ']', '(', ')', '=', '!', '?', ':', ',', '.', '"'] as const),
];
const PUNCTUATION_BY_FIRST_CODE: readonly (readonly Punctuation[])[] = Array.from({ length: 128 }, (_, code) =>
  PUNCTUATION.filter((token) => token.charCodeAt(0) === code),
);

/**
 * Reads one token at a time. A quote or a heredoc's opening is a token; the text after it is for the template parser,
 * which calls `seek` when it is done.
 */
export class Scanner {
  token: Token = 'end';
  start = 0;
  end = 0;
  /** Where the token before this one ended. */
  previousEnd = 0;
  /** A line break lies between the previous token and this one. */
  startsLine = false;
  /** The text is taken to end here. */
  limit: number;
  readonly comments: Comment[] = [];
  private lastCommentClose: number | undefined;

  constructor(readonly text: string) {
    this.limit = text.length;
  }

  advance(): void {
    this.seek(this.end);
  }

  /** Moves to the first token at or after `offset`. */
  seek(offset: number): void {
    const { text, limit } = this;
    this.previousEnd = offset;
    this.startsLine = false;
    let at = offset;
    while (at < limit) {
      const code = text.charCodeAt(at);
      if (code === SPACE || code === TAB) at++;
      else if (code === LINE_FEED || (code === CARRIAGE_RETURN && text.charCodeAt(at + 1) === LINE_FEED)) {
        this.startsLine = true;
        at++;
      } else if (code === HASH || (code === SLASH && text.charCodeAt(at + 1) === SLASH)) {
        at = this.comment(at, endOfLine(text, at));
      } else if (code === SLASH && text.charCodeAt(at + 1) === STAR) {
        this.lastCommentClose ??= text.lastIndexOf('*/');
        if (this.lastCommentClose < at + 2) return this.found('unclosed-comment', at, at + 2);
        at = this.comment(at, text.indexOf('*/', at + 2) + 2);
      } else return this.scanToken(at, code);
    }
    this.found('end', limit, limit);
  }

  private scanToken(start: number, code: number): void {
    const { text } = this;
    if (isDigit(code)) return this.found('number', start, endOfNumber(text, start));
    for (const token of PUNCTUATION_BY_FIRST_CODE[code] ?? []) {
      if (token.length > 1 && !text.startsWith(token, start)) continue;
      if (token === '<' && text[start + 1] === '<') return this.scanHeredocOpening(start);
      return this.found(token, start, start + token.length);
    }
    const end = endOfName(text, start);
    if (end > start) return this.found('name', start, end);
    this.found('unknown', start, start + String.fromCodePoint(text.codePointAt(start) ?? code).length);
  }

  private scanHeredocOpening(start: number): void {
    const marker = start + (this.text.charCodeAt(start + 2) === MINUS ? 3 : 2);
    const end = endOfName(this.text, marker);
    this.found(end > marker && lineBreakAt(this.text, end) > 0 ? 'heredoc' : 'unknown', start, end);
  }

  private comment(start: number, end: number): number {
    // Recovery reads some text twice.
    if (start >= (this.comments.at(-1)?.end ?? 0))
      this.comments.push({ start, end, text: this.text.slice(start, end) });
    return end;
  }

  private found(token: Token, start: number, end: number): void {
    this.token = token;
    this.start = start;
    this.end = end;
  }
}

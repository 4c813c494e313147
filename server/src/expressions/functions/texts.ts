import { sizeOf } from '../../values/size';
import { BOOL, NUMBER, STRING } from '../../values/types';
import type { Settled, Value } from '../../values/value';
import { concatenate } from '../templates';
import { charactersOf } from './characters';
import {
  giveUp,
  ofText,
  ofTwoTexts,
  plain,
  refuse,
  sequenceOf,
  STRINGS,
  wholeNumber,
  type Invocation,
  type Definitions,
} from './definition';

const SPACE = /\p{White_Space}/u;

export const TEXTS: Definitions = {
  lower: ofText((text, call) => changeCase(text, call, (letters) => letters.toLowerCase())),
  upper: ofText((text, call) => changeCase(text, call, (letters) => letters.toUpperCase())),
  title: ofText(title),
  chomp: ofText((text) => trimEnd(text, (unit) => unit === '\n' || unit === '\r')),
  trimspace: ofText((text) => trim(text, (character) => SPACE.test(character))),
  trim: ofTwoTexts(trimCutset),
  trimprefix: ofTwoTexts((text, prefix) => (text.startsWith(prefix) ? text.slice(prefix.length) : text)),
  trimsuffix: ofTwoTexts((text, suffix) => (text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text)),
  startswith: { ...ofTwoTexts((text, prefix) => text.startsWith(prefix), BOOL), asks: 'start' },
  endswith: ofTwoTexts((text, suffix) => text.endsWith(suffix), BOOL),
  strcontains: ofTwoTexts((text, part) => text.includes(part), BOOL),
  strrev: ofText((text, call) => charactersOf(text, call).reverse().join('')),
  split: ofTwoTexts(split, STRINGS),
  substr: plain({ parameters: [STRING, NUMBER, NUMBER], returns: STRING }, substring),
  indent: plain({ parameters: [NUMBER, STRING], returns: STRING }, indent),
  join: {
    parameters: [STRING, STRINGS],
    rest: STRINGS,
    returns: STRING,
    needs: 'shape',
    unknownWith: 'any-part',
    run: join,
  },
};

/** Go changes one code point at a time, and never into several. */
function changeCase(text: string, call: Invocation, change: (letters: string) => string): string {
  call.spend(text.length >> 3);
  return text.replace(/[ -~]+|[^ -~]/gu, (letters) => {
    const changed = change(letters);
    if (changed.length === letters.length) return changed;
    return letters === 'ß' ? letters : giveUp('a letter with special casing');
  });
}

function title(text: string, call: Invocation): string {
  call.spend(text.length >> 3);
  return text.replace(/(?<=^|[^\w\u0080-\u{10ffff}]|\p{White_Space})\p{L}/gu, (letter) =>
    // A few letters further up have a title case that is not their upper case.
    letter > '\u017f'
      ? giveUp('a letter with special casing')
      : changeCase(letter, call, (first) => first.toUpperCase()),
  );
}

type IsCut = (character: string) => boolean;

function trimEnd(text: string, isCut: IsCut): string {
  let end = text.length;
  while (end > 0) {
    const start = (text.codePointAt(end - 2) ?? 0) > 0xffff ? end - 2 : end - 1;
    if (!isCut(text.slice(start, end))) break;
    end = start;
  }
  return text.slice(0, end);
}

function trim(text: string, isCut: IsCut): string {
  let start = 0;
  for (const character of text) {
    if (!isCut(character)) break;
    start += character.length;
  }
  return trimEnd(text.slice(start), isCut);
}

function trimCutset(text: string, cutset: string): string {
  const cut = new Set(cutset);
  return trim(text, (character) => cut.has(character));
}

/** How often a part occurs, found without building anything. An empty part occurs between any two characters. */
export function occurrences(text: string, part: string): number {
  if (part === '') return text.length + 1;
  let count = 0;
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + part.length)) count++;
  return count;
}

function split(separator: string, text: string, call: Invocation): string[] {
  call.spend(occurrences(text, separator));
  return separator === '' ? [...text] : text.split(separator);
}

function substring([text, offset, length]: [string, number, number], call: Invocation): string {
  const rest = charactersOf(text, call).slice(wholeNumber(offset));
  // Terraform reads a length of zero after a negative offset as "to the end".
  const isOpenEnded = wholeNumber(length) < 0 || (length === 0 && offset < 0);
  return (isOpenEnded ? rest : rest.slice(0, length)).join('');
}

function indent([spaces, text]: [number, string], call: Invocation): string {
  if (wholeNumber(spaces) < 0) refuse('the number of spaces is negative');
  call.spendOnText(spaces * (occurrences(text, '\n') + 1));
  return text.replaceAll('\n', `\n${' '.repeat(spaces)}`);
}

/** As a template, so that the known parts of the result are not lost. */
function join([separator, ...lists]: readonly Settled[], call: Invocation): Value {
  const items = lists.flatMap((each) => sequenceOf(each).items);
  const parts = items.flatMap((item, at) => (at > 0 ? [separator as Settled, item] : [item]));
  call.spend(parts.reduce((steps, part) => steps + sizeOf(part), 0));
  return concatenate(parts, call.at);
}

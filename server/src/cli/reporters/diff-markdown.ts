import { describeCause, type Note } from '../../analysis';
import { code, prose } from '../../text/markdown';
import { abridged, counted, cutAfter } from '../../text/words';
import { asLines } from '../../text/printable';
import type { DiffOutcome } from './outcome';
import { storiesOf, type Story } from './stories';
import { summaryOf } from './summary';
import { incompleteness, placeOfNote } from './text';

/** GitHub refuses a comment over 65,536 characters. These leave room for the heading and the summary. */
const CHANGES_LENGTH = 40_000;
const STORY_PART_LENGTH = 12_000;
const MAX_ADDRESSES = 10;
const UNSEEN_LENGTH = 10_000;
const NOTES_LENGTH = 4_000;
const VALUE_LENGTH = 500;

/** A list, not a table: in a table, a bar in a value would end its cell. */
export function diffMarkdown(outcome: DiffOutcome): string {
  const { unseen, assumptions, problems, notices } = outcome.report;
  const item = (note: Note): string => `- ${code(placeOfNote(note, outcome.sources))}: ${prose(note.message)}`;
  const sections = [
    ['### Steadyplan'],
    asManyAsFit(
      storiesOf(outcome, { quote: code, words: prose }).map((story) => storyItem(story, outcome)),
      CHANGES_LENGTH,
      'change',
    ),
    [summaryOf(outcome, code)],
    unseen.length > 0 ? ['**Not compared:**'] : [],
    asManyAsFit(
      unseen.map((edit) => item(edit) + (edit.accepted ? ' (accepted)' : '')),
      UNSEEN_LENGTH,
      'edit',
    ),
    assumptions.length > 0 ? ['Assumed:'] : [],
    asManyAsFit(assumptions.map(item), NOTES_LENGTH, 'assumption'),
    incompleteness(outcome).map((sentence) => `**${sentence}**`),
    asManyAsFit(problems.map(item), NOTES_LENGTH, 'error'),
    notices.length > 0 ? ['Notes:'] : [],
    asManyAsFit(notices.map(item), NOTES_LENGTH, 'note'),
  ];
  return sections
    .filter((lines) => lines.length > 0)
    .map(asLines)
    .join('\n');
}

function storyItem({ headlines, causes, remarks }: Story, { sources }: DiffOutcome): string {
  const quote = (text: string): string => code(cutAfter(text, VALUE_LENGTH));
  const heads = headlines.map(({ subject, consequence, addresses }) => {
    const shown = abridged(addresses, MAX_ADDRESSES, 'and ').map((address) => `\n  - ${address}`);
    return `- **${subject}: ${consequence}**${shown.join('')}`;
  });
  // Under the last of several headlines, the causes would seem to be its own.
  const lead = headlines.length > 1 && causes.length > 0 ? ['- Why, for these:'] : [];
  const details = causes.map(({ what: cause, only }) => {
    const explanation = cause.explanation ? `: ${prose(cause.explanation)}` : '';
    return `  - ${describeCause(cause, '→', quote)} at ${code(placeOfNote(cause, sources))}${only}${explanation}`;
  });
  return [
    ...asManyAsFit(heads, STORY_PART_LENGTH, 'change'),
    ...lead,
    ...asManyAsFit(details, STORY_PART_LENGTH, 'cause', '  '),
    ...asManyAsFit(
      remarks.map(({ what, only }) => `  - ${what}${only}`),
      STORY_PART_LENGTH,
      'remark',
      '  ',
    ),
  ].join('\n');
}

export function asManyAsFit(items: readonly string[], length: number, noun: string, indent = ''): string[] {
  let used = 0;
  const shown = items.filter((item) => (used += item.length + 1) <= length);
  const rest = items.length - shown.length;
  return rest > 0
    ? [...shown, `${indent}- … and ${counted(rest, `more ${noun}`)}; the text and JSON formats list them all.`]
    : shown;
}

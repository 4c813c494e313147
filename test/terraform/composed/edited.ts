// One text holds both revisions of a configuration, so that any piece of it can be the one that is edited.
import type { Files } from '../../../tools/lab/run-configuration';
import { mapTexts } from '../../support/fixture';

const INNERMOST_EDIT = /«([^«¦»]*)¦([^«¦»]*)»/g;

export const edited = (before: string | number, after: string | number) => `«${before}¦${after}»`;
export const added = (text: string) => edited('', text);
export const deleted = (text: string) => edited(text, '');
export const WORD = edited('"one"', '"two"');

export function revisionsOf(files: Files): [before: Files, after: Files] {
  return [revision(files, '$1'), revision(files, '$2')];
}

function revision(files: Files, side: '$1' | '$2'): Files {
  const choose = (text: string): string => (text.includes('«') ? choose(text.replace(INNERMOST_EDIT, side)) : text);
  const tidy = (text: string) => text.replace(/^ +\n/gm, '').replace(/\n{3,}/g, '\n\n');
  const texts = mapTexts(files, (text) => tidy(choose(text)));
  return Object.fromEntries(Object.entries(texts).filter(([, text]) => text.trim() !== ''));
}

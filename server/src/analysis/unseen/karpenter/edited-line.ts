import type { Place } from '../../../terraform/problem';
import { termOf } from '../../../values/term';
import { string } from '../../../values/value';
import { mapSides, type BeforeAndAfter } from '../entries';
import { objectsInText, significantLines } from './documents';
import type { KarpenterObject } from './objects';

/** The first new line of an object's document, or of a file that holds none. Undefined if lines were only removed. */
export function editedLine(
  path: string,
  texts: BeforeAndAfter<string>,
  { kind, name }: KarpenterObject,
): Place | undefined {
  const { before, after } = mapSides(texts, (text) => {
    const namesake = objectsInText(string(text)).find(
      (each) => each.kind === kind && termOf(each.name) === termOf(name),
    );
    return namesake ?? { document: text, start: 0 };
  });
  const old = new Set(significantLines(before.document));
  for (const { 0: line, index } of after.document.matchAll(/.+/g)) {
    const [own] = significantLines(line);
    if (own === undefined || old.has(own)) continue;
    const start = after.start + index;
    return {
      file: { path, text: texts.after, owner: 'user' },
      span: { start: start + own.search(/\S/), end: start + own.length },
    };
  }
  return undefined;
}

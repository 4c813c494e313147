import { graphemesOf, isPlainAscii } from '../../text/graphemes';
import type { Invocation } from './definition';

/** `graphemesOf`, paid for from the budget. */
export function charactersOf(text: string, call: Invocation): string[] {
  call.spend(text.length >> 3);
  if (isPlainAscii(text)) return text.split('');
  // One line at a time is far cheaper.
  return text.split(/(?<=\n)/).flatMap((line) => {
    call.spend(line.length + Math.floor(line.length ** 2 / 4096));
    return graphemesOf(line);
  });
}

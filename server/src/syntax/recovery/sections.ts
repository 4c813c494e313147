import { TOP_LEVEL_LABELS } from '../block-types';
import { openBraces, type Line } from './lines';

/** Splits a file before each top-level block header, so that no mistake reaches past the next one. */
export function sectionsOf(lines: readonly Line[]): Line[][] {
  const sections: Line[][] = [];
  let section: Line[] = [];
  let depth = 0;
  for (const line of lines) {
    const head = section[0];
    if (head && isTopLevelHeader(line) && (depth <= 0 || !mayBeNested(line, head, depth))) {
      sections.push(section);
      section = [];
      depth = 0;
    }
    section.push(line);
    depth += openBraces([line]);
  }
  return section.length > 0 ? [...sections, section] : sections;
}

export function isTopLevelHeader({ shape, words }: Line): boolean {
  return (shape === 'header' || shape === 'words') && TOP_LEVEL_LABELS.get(words[0] ?? '') === words.length - 1;
}

function mayBeNested(line: Line, head: Line, depth: number): boolean {
  if (line.shape === 'words') return true;
  if (line.words[0] === 'data' && head.words[0] === 'check' && depth === 1) return true;
  // Providers have nested blocks named `import` and the like.
  return line.words.length === 1 && line.words[0] !== 'locals' && line.indent > head.indent;
}

// A call that reads a file whose name we do not know still changes when one of the files that it may read does.
import { cached } from '../../text/caching';
import { sha256Hex } from '../../text/sha256';
import { textsIn } from '../../values/parts';
import { templatePieces } from '../../values/template';
import { shorten } from '../../values/term';
import { knownText, type Unknown, type Value } from '../../values/value';
import type { ReadableFiles } from '../context';
import type { PathEnds } from './definition';

export function onePath([path]: readonly (Value | undefined)[]): PathEnds {
  if (path?.kind === 'unknown' && path.operation === 'abspath()') return onePath(path.operands);
  const pieces = path ? templatePieces(path) : [];
  const texts = pieces.map(folderIn);
  const open = texts.indexOf(undefined);
  return { start: texts.slice(0, open === -1 ? undefined : open).join(''), end: knownText(pieces.at(-1)) ?? '' };
}

/** What these two functions give depends on the machine, but for a known path it leads to a known place. */
function folderIn(piece: Value): string | undefined {
  if (piece.kind !== 'unknown') return knownText(piece);
  const [operand] = piece.operation === 'abspath()' || piece.operation === 'dirname()' ? piece.operands : [];
  const path = operand && folderIn(operand);
  if (path === undefined || piece.operation !== 'dirname()') return path;
  // An absolute path has a name where the relative one has only dots.
  return operand?.kind === 'unknown' && /(?:^|\/)\.\.?$/.test(path)
    ? `${path}/..`
    : path.replace(/\/?[^/]*$/, '') || '.';
}

export function globbedPaths([path, pattern]: readonly Value[]): PathEnds {
  const [folder, glob] = [onePath([path]).start, onePath([pattern])];
  return {
    start:
      path && folderIn(path) !== undefined
        ? `${folder.replace(/\/?$/, '/')}${glob.start.replace(/[*?[{].*/s, '')}`
        : folder,
    end: glob.end.replace(/^.*[*?\]}]/s, ''),
  };
}

/** A result with the contents of every file that it may read in its term. */
export function restingOnFiles(
  result: Unknown,
  paths: readonly string[],
  files: ReadableFiles,
  spend?: (steps: number) => void,
): Unknown {
  const contents = paths.map((path) => files.read(path)?.bytes ?? new Uint8Array());
  for (const bytes of contents) spend?.(bytes.length >> 10);
  const digests = new Map(paths.map((path) => [path, printOfFile(files, path)]));
  return {
    ...result,
    term: shorten(result.term + [...digests].join()),
    cause: { kind: 'files', digests, contents },
  };
}

/** The files that a partly known path may name. */
export function pathsBetween({ start, end }: PathEnds, path: readonly Value[], files: ReadableFiles): string[] {
  // A path with no known start or end points only at the files that are named somewhere in it, as in a map of scripts.
  const ends = /^[./]*$/.test(start + end) ? fileNamesIn(path) : [end];
  return ends.flatMap((each) => files.matching(start, each));
}

function fileNamesIn(values: readonly Value[]): string[] {
  return textsIn(...values).flatMap((text) => /[\w-]+\.[\w.]+$/.exec(text)?.[0] ?? []);
}

/** What tells one file's contents from another's. */
export function printOfFile(files: ReadableFiles, path: string): string {
  const file = files.read(path);
  return file ? digestOf(file).print : String(file);
}

const digestOf = cached(({ bytes }: { readonly bytes: Uint8Array }) => ({ print: sha256Hex(bytes) }));

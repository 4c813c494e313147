// A call that reads a file whose name we do not know still changes when one of the files that it may read does.
import { shorten } from '../../values/term';
import type { Unknown, Value } from '../../values/value';
import type { Invocation, PathEnds } from './definition';
import { sha256Hex } from './encodings';

export function onePath([path]: readonly (Value | undefined)[]): PathEnds {
  const pieces = path?.kind === 'unknown' && path.operation === 'template' ? path.operands : [path];
  const [start = '', end = ''] = [pieces[0], pieces.at(-1)].map((piece) =>
    piece?.kind === 'string' ? piece.value : '',
  );
  return { start, end };
}

export function globbedPaths([path, pattern]: readonly Value[]): PathEnds {
  const [folder, glob] = [onePath([path]).start, onePath([pattern])];
  return {
    start: path?.kind === 'string' ? `${folder.replace(/\/?$/, '/')}${glob.start.replace(/[*?[{].*/s, '')}` : folder,
    end: glob.end.replace(/^.*[*?\]}]/s, ''),
  };
}

/** The result of a call, with the contents of every file that it may read in its term. */
export function restingOnFiles(result: Unknown, { start, end }: PathEnds, call: Invocation): Unknown {
  const { files } = call.at.context.scope;
  // A path of which nothing is known points at no file more than another.
  const paths = /^[./]*$/.test(start + end) ? [] : files.matching(start, end);
  const digests = new Map(
    paths.map((path) => {
      const bytes = files.read(path)?.bytes ?? new Uint8Array();
      call.spend(bytes.length >> 10);
      return [path, sha256Hex(bytes)];
    }),
  );
  return { ...result, term: shorten(result.term + [...digests].join()), cause: { kind: 'files', digests } };
}

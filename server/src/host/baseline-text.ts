// What every kind of baseline does so that the way files were checked out does not look like an edit.
import { type FileSource, UnreadableFile } from '../files/file-source';
import { basename, child, dirname } from '../files/paths';

/** Undefined too when it cannot be read: the analysis of the working files reports that. */
export function quietly<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof UnreadableFile) return undefined;
    throw error;
  }
}

/** Line ends are part of a heredoc's value, and with `core.autocrlf` git stores other ones than it checks out. */
export function withWorkingLineEnds(text: string, path: string, working: FileSource): string {
  const model = quietly(() => working.read(path) ?? readNeighbour(path, working));
  if (model === undefined || (!model.includes('\r\n') && !text.includes('\r\n'))) return text;
  const [plain, plainModel] = [text.replaceAll('\r\n', '\n'), model.replaceAll('\r\n', '\n')];
  if (plain === plainModel) return model;
  if (model === plainModel) return plain;
  return /(?<!\r)\n/.test(model) ? text : plain.replaceAll('\n', '\r\n');
}

/** For a file that has been renamed or deleted: another of its kind shows how it was checked out. */
function readNeighbour(path: string, working: FileSource): string | undefined {
  const extension = /\.[^.]+$/.exec(basename(path))?.[0];
  const neighbour = extension && working.list(dirname(path))?.find(({ name }) => name.endsWith(extension));
  return neighbour ? working.read(child(dirname(path), neighbour.name)) : undefined;
}

// A working file keeps the line ends that it was written with, whatever a fresh checkout would give it. Where git would
// not record the difference, the baseline takes the working file's, so that the difference does not look like an edit.
import type { FileSource } from '../../files/file-source';
import { basename, child, dirname } from '../../files/paths';
import { quietly } from '../quietly';

export function withWorkingLineEnds(bytes: Buffer, path: string, working: FileSource): Buffer {
  const found = quietly(() => working.bytes(path) ?? neighbourOf(path, working));
  if (!found) return bytes;
  const model = Buffer.from(found);
  if (!model.includes('\n') || (!model.includes('\r\n') && !bytes.includes('\r\n'))) return bytes;
  const [plain, plainModel] = [withLf(bytes), withLf(model)];
  if (plain.equals(plainModel)) return model;
  if (model.equals(plainModel)) return plain;
  return model.equals(withCrlf(model)) ? withCrlf(bytes) : bytes;
}

export function withCrlf(bytes: Buffer): Buffer {
  return Buffer.from(bytes.toString('latin1').replace(/\r?\n/g, '\r\n'), 'latin1');
}

function withLf(bytes: Buffer): Buffer {
  return Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1');
}

/** For a file that has been renamed or deleted: another of its kind shows how it was checked out. */
function neighbourOf(path: string, working: FileSource): Uint8Array | undefined {
  const extension = /\.[^.]+$/.exec(basename(path))?.[0];
  const neighbour = extension && working.list(dirname(path))?.find(({ name }) => name.endsWith(extension));
  return neighbour ? working.bytes(child(dirname(path), neighbour.name)) : undefined;
}

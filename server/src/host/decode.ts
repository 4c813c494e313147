// Bytes to text, for the disk and git alike. Terraform reads UTF-8, and passes over other bytes only in a comment.
import { isUtf8 } from 'node:buffer';
import { type FileSource, UnreadableFile } from '../files/file-source';
import { formatOf, parseFile } from '../syntax/parse';
import { linesOf } from '../syntax/positions';
import { isConfigurationFile, isVarFile } from '../terraform/file-kinds';
import { BYTE_ORDER_MARK } from '../text/byte-order-mark';
import { quietly } from './quietly';

const MEGABYTE = 1024 * 1024;
export const MAX_FILE_BYTES = 10 * MEGABYTE;
const MARK_BYTES = Buffer.from(BYTE_ORDER_MARK);
/** What decoding puts in the place of bytes that are not UTF-8. */
const REPLACEMENT = '\uFFFD';

export function refuseIfTooLarge(bytes: number): void {
  if (bytes > MAX_FILE_BYTES)
    throw new UnreadableFile(`it is over the limit of ${MAX_FILE_BYTES / MEGABYTE} MB a file`);
}

export function hasByteOrderMark(bytes: Uint8Array): boolean {
  return MARK_BYTES.equals(bytes.subarray(0, MARK_BYTES.length));
}

/** The text without its byte order mark. Throws UnreadableFile. */
export function decode(path: string, bytes: Uint8Array): string {
  if (bytes.includes(0)) throw new UnreadableFile('it is UTF-16, encrypted or binary; Terraform needs UTF-8 text');
  const text = new TextDecoder().decode(bytes);
  if (!isUtf8(bytes)) refuseLossOutsideComments(path, text);
  return text;
}

/** Why a file's text cannot be written back as the bytes that it came from; undefined when it can. */
export function whyBytesWouldChange(path: string, text: string, files: FileSource): string | undefined {
  const bytes = text.includes(REPLACEMENT) ? quietly(() => files.bytes(path)) : undefined;
  if (!bytes || isUtf8(bytes)) return undefined;
  const { line } = linesOf({ text }).positionAt(text.indexOf(REPLACEMENT));
  return `line ${line} is not UTF-8, and its bytes would be lost; save the file as UTF-8`;
}

function refuseLossOutsideComments(path: string, text: string): void {
  // In JSON, Terraform makes the same replacement as we do.
  if (formatOf(path) === 'json' || !(isConfigurationFile(path) || isVarFile(path))) return;
  const file = parseFile(path, text);
  let lost = text.indexOf(REPLACEMENT);
  for (const { start, end } of file.comments) if (start <= lost && lost < end) lost = text.indexOf(REPLACEMENT, end);
  if (lost === -1) return;
  const { line } = linesOf(file).positionAt(lost);
  throw new UnreadableFile(`line ${line} is not UTF-8, which Terraform allows only in a comment; save it as UTF-8`);
}

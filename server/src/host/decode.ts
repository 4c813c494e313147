// Bytes to text, for the disk and git alike. Terraform reads only UTF-8, so anything else is refused by name.
import { isUtf8 } from 'node:buffer';
import { UnreadableFile } from '../files/file-source';

const MEGABYTE = 1024 * 1024;
export const MAX_FILE_BYTES = 10 * MEGABYTE;
export const BYTE_ORDER_MARK = Buffer.from([0xef, 0xbb, 0xbf]);
const GIT_CRYPT = '\0GITCRYPT\0';

export function refuseIfTooLarge(bytes: number): void {
  if (bytes > MAX_FILE_BYTES)
    throw new UnreadableFile(`it is over the limit of ${MAX_FILE_BYTES / MEGABYTE} MB a file`);
}

export function hasByteOrderMark(bytes: Uint8Array): boolean {
  return BYTE_ORDER_MARK.equals(bytes.subarray(0, BYTE_ORDER_MARK.length));
}

/** The text without its byte order mark. Throws UnreadableFile. */
export function decode(content: Uint8Array): string {
  const bytes = Buffer.from(content);
  refuseIfTooLarge(bytes.length);
  if (bytes.toString('latin1', 0, GIT_CRYPT.length) === GIT_CRYPT)
    throw new UnreadableFile('it is encrypted by git-crypt');
  const wide = wideEncodingOf(bytes);
  if (wide) throw new UnreadableFile(`it is ${wide}; save it as UTF-8`);
  if (!isUtf8(bytes)) {
    const line = firstInvalidLine(bytes);
    throw new UnreadableFile(`line ${line} is not UTF-8 (Latin-1 or Windows-1252, perhaps); save it as UTF-8`);
  }
  return bytes.toString('utf8', hasByteOrderMark(bytes) ? BYTE_ORDER_MARK.length : 0);
}

/** Known by the byte order mark or, without one, by the zeros that pad the first ASCII characters. */
function wideEncodingOf(bytes: Buffer): string | undefined {
  const start = bytes.toString('hex', 0, 4);
  if (/^(?:0000feff|fffe0000|(?!00)..000000|000000(?!00)..)$/.test(start)) return 'UTF-32';
  if (/^(?:feff|fffe|(?:(?!00)..00){2}|(?:00(?!00)..){2})/.test(start)) return 'UTF-16';
  return undefined;
}

function firstInvalidLine(bytes: Buffer): number {
  let [line, start] = [1, 0];
  for (let end = bytes.indexOf('\n'); end !== -1 && isUtf8(bytes.subarray(start, end)); line++) {
    start = end + 1;
    end = bytes.indexOf('\n', start);
  }
  return line;
}

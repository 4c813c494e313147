import { sha256 } from '@noble/hashes/sha2';
import { bytesToHex } from '@noble/hashes/utils';

export function sha256Hex(content: Uint8Array | string): string {
  return bytesToHex(sha256(content));
}

import { UnreadableFile } from '../files/file-source';

/** Undefined too when it cannot be read: the analysis of the working files reports that. */
export function quietly<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof UnreadableFile) return undefined;
    throw error;
  }
}

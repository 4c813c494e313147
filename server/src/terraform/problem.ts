import type { SourceFile, Span } from '../syntax/tree';

/** A piece of one file's text. */
export interface Place {
  readonly file: Pick<SourceFile, 'path' | 'text' | 'owner'>;
  readonly span: Span;
  /** For a header, a key or a value: all of its block or entry. */
  readonly whole?: Span;
}

/** Input that could not be read, parsed or followed; or, as a `notice`, something that we do not know. */
export interface Problem extends Place {
  readonly kind: 'syntax' | 'unreadable' | 'configuration' | 'module' | 'limit' | 'notice';
  readonly message: string;
}

/** The place of a problem with a file as a whole. */
export function wholeFile(path: string): Place {
  return { file: { path, text: '', owner: 'user' }, span: { start: 0, end: 0 } };
}

export function isUsersFile(file: Place['file']): boolean {
  return file.owner === 'user';
}

export const DESCRIPTION_PREFIX = 'described:';

/** Our account of a known module, apart from other text that is in no file of the user's. */
export function isDescription({ path }: SourceFile): boolean {
  return path.startsWith(DESCRIPTION_PREFIX);
}

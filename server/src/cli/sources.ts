import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { paths } from '../analysis';
import { quietly } from '../host/quietly';
import { hasByteOrderMark } from '../host/decode';
import { DiskFiles, realFolder, toAnalysisPath } from '../host/disk';

/** The disk as this run first saw it, so that excerpts and fixes rest on the text that was analysed. */
export class Sources extends DiskFiles {
  readonly texts = new Map<string, string>();

  constructor(readonly cwd: string) {
    super();
  }

  override read(path: string): string | undefined {
    const text = this.texts.get(path) ?? super.read(path);
    if (text !== undefined) this.texts.set(path, text);
    return text;
  }

  /** `read` drops it. */
  hasByteOrderMark(path: string): boolean {
    return hasByteOrderMark(readFileSync(path));
  }

  /** From a path as the user typed it. The analysis knows a folder by its real path, and a linked file by its own name. */
  absolute(typed: string): string {
    const path = toAnalysisPath(resolve(this.cwd, typed));
    if (quietly(() => this.list(path))) return this.realPath(path);
    return paths.child(realFolder(paths.dirname(path), this), paths.basename(path));
  }

  /** To a path as reports print it. */
  relative(path: string): string {
    return paths.relative(this.cwd, path);
  }
}

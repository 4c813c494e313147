import type { ReadableFiles } from '../expressions/context';
import { printOfFile } from '../expressions/functions/file-paths';
import { FolderFiles } from '../project/folder-files';
import type { Project } from './evaluation';
import type { Observer } from './observer';
import { askFile, askMatchingFiles } from './questions';

/** The files that one evaluation reads through `file()` and its kin. */
export class ProjectFiles extends FolderFiles {
  constructor(
    { root, loader, readableFolders }: Project,
    private readonly observer: Observer,
  ) {
    super(loader, [...new Set([root.workingFolder, root.moduleFolder ?? root.workingFolder])], readableFolders);
  }

  override read(written: string): ReturnType<ReadableFiles['read']> {
    this.observer.note(askFile, written, () => askFile(written));
    return super.read(written);
  }

  /** Whether another evaluation finds something else in a file that this one has read. */
  differFrom(other: ProjectFiles): boolean {
    return this.pathsAsWritten.some((path) => printOfFile(this, path) !== printOfFile(other, path));
  }

  override matching(start: string, end: string): readonly string[] {
    this.observer.note(askMatchingFiles, JSON.stringify([start, end]), () => askMatchingFiles(start, end));
    return super.matching(start, end);
  }
}

import type { FileSource } from './file-source';

/** The files to compare with, under the working files' paths. */
export interface BaselineFiles extends FileSource {
  readonly gaps?: readonly BaselineGap[];
}

/** A file or folder where the baseline is less than it seems, so that edits there may go unseen. */
export interface BaselineGap {
  readonly path: string;
  /** What is missing, and how to let us see it. */
  readonly message: string;
  /** It is Terraform that is not on disk, so it may belong to a root that no scan can find. */
  readonly mayHideRoot?: boolean;
}

import { LRUCache } from 'lru-cache';
import type { FileSource } from '../files/file-source';
import type { Memories } from '../instances/evaluation';
import type { Loader } from '../project/loader';
import type { Forms } from '../project/module-resolver';
import { obtain } from '../text/caching';
import { RootModel } from './root-model';
import type { AnalysisOptions } from './service';
import type { Settings } from './settings-file';
import { EarlierRoots } from './unseen/earlier-roots';
import { readableIn } from './workspace';

const KEPT_REVISIONS = 4;
/** A model holds its root's trees and values, so only those of the roots being worked on are kept. */
export const KEPT_ROOTS = 4;

interface Revision {
  readonly loader: Loader;
  readonly models: LRUCache<string, RootModel>;
  readonly roots: EarlierRoots;
}

/** The same loader and model over a second FileSource, kept so that an edit evaluates only the present text. */
export class BaselineModels {
  private readonly revisions = new LRUCache<FileSource, Revision>({ max: KEPT_REVISIONS });

  constructor(
    private readonly working: Loader,
    private readonly options: AnalysisOptions,
  ) {}

  modelOf(
    source: FileSource,
    root: string,
    settings: Settings,
    memories: Memories,
    forms: Forms,
  ): RootModel | undefined {
    const { loader, models } = this.revisionOf(source);
    const key = JSON.stringify([root, ...forms]);
    let model = models.get(key);
    if (!model) {
      model = RootModel.at(root, loader, settings, this.options, memories, forms);
      if (model) models.set(key, model);
    }
    return model?.beginQuery();
  }

  loaderOf(source: FileSource): Loader {
    return this.revisionOf(source).loader;
  }

  rootsOf(source: FileSource): EarlierRoots {
    return this.revisionOf(source).roots;
  }

  /** A baseline borrows what git does not track from the working files, so it can change with them. */
  invalidate(path: string, isParsedFile: boolean): void {
    for (const { loader, models } of this.revisions.values()) {
      if (isParsedFile && !loader.isStale(path)) continue;
      loader.invalidate(path);
      models.clear();
    }
  }

  private revisionOf(source: FileSource): Revision {
    return obtain<FileSource, Revision>(this.revisions, source, () => {
      const loader = this.working.over(source);
      return {
        loader,
        models: new LRUCache({ max: KEPT_ROOTS }),
        roots: new EarlierRoots(loader, readableIn(this.options)),
      };
    });
  }
}

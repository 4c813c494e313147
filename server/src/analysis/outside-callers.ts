// A root can call a module that lies outside the searched folders. A fix there also reaches that module's other callers.
import { commonFolder, dirname, isInsideAny } from '../files/paths';
import { LIMITS } from '../project/limits';
import { obtain } from '../text/caching';
import { ModuleIndex } from './module-index';
import { RootModel } from './root-model';
import { readableIn, type Workspace } from './workspace';

export class OutsideCallers {
  /** By the folder that was searched. */
  private readonly indexes = new Map<string, ModuleIndex>();
  private readonly models = new Map<string, readonly RootModel[]>();

  constructor(private readonly workspace: Workspace) {}

  invalidate(path: string): void {
    this.models.clear();
    if (!isInsideAny(this.workspace.options.folders, path)) this.indexes.clear();
  }

  /** The roots that read such a file, other than the `known` ones. */
  modelsUsing(path: string, known: readonly string[]): RootModel[] {
    const { options, loader, settings } = this.workspace;
    const [folder, caller] = [dirname(path), known.find((root) => root !== dirname(path))];
    if (caller === undefined || isInsideAny(options.folders, path)) return [];
    const top = loader.repositoryAround(folder) ?? commonFolder([folder, caller]);
    if (top === undefined) return [];
    const index = obtain(this.indexes, top, () => this.scanned(top));
    const roots = [folder, ...index.foldersDecidedBy(path)].flatMap((each) => index.rootsAbove(each));
    const load = (root: string): RootModel[] => [RootModel.at(root, loader, settings.for(root), options) ?? []].flat();
    return [...new Set(roots)]
      .filter((root) => !known.includes(root))
      .flatMap((root) => obtain(this.models, root, () => load(root)))
      .map((model) => model.beginQuery());
  }

  private scanned(top: string): ModuleIndex {
    const { options, loader, settings } = this.workspace;
    const index = new ModuleIndex(loader, settings, readableIn(options));
    const scan = index.scan(top);
    for (let count = 0; count < LIMITS.foldersSearched && !scan.next().done; count++);
    return index;
  }
}

import { dirname, isInside } from '../../files/paths';
import { obtain } from '../../text/caching';

/** It stands where a path would. What is kept under it lasts as long as the baseline does. */
export const THE_BASELINE = 'the baseline';

/** What was worked out from a file or a folder against one baseline, so that typing elsewhere does not redo it. */
export class PathCache {
  private readonly byPath = new Map<string, Map<string, unknown>>();

  recall<T>(path: string, what: string, work: () => T): T {
    const known = obtain(this.byPath, path, () => new Map<string, unknown>());
    if (!known.has(what)) known.set(what, work());
    return known.get(what) as T;
  }

  forget(changed: string): void {
    const folder = dirname(changed);

    for (const path of this.byPath.keys()) if (path === folder || isInside(changed, path)) this.byPath.delete(path);
  }
}

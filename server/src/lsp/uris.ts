import { URI } from 'vscode-uri';
import { paths, type FileSource } from '../analysis';
import { realFolder } from '../host/disk';

/**
 * Converts between the client's URIs and the analysis's paths. A path has the links in its folder resolved, so a
 * module has one name however it was reached; a URI goes back through the link that the user opened.
 */
export class Uris {
  /** From each workspace folder's path to the client's spelling of it. */
  private readonly spellings = new Map<string, string>();

  constructor(private readonly disk: Pick<FileSource, 'realPath'>) {}

  get folders(): string[] {
    return [...this.spellings.keys()];
  }

  addFolder(uri: string): void {
    const spelled = spelledPath(uri);
    if (spelled) this.spellings.set(realFolder(spelled, this.disk), spelled);
  }

  removeFolder(uri: string): void {
    for (const [path, spelled] of this.spellings) if (spelled === spelledPath(uri)) this.spellings.delete(path);
  }

  /** The innermost workspace folder that holds a path. */
  folderOf(path: string): string | undefined {
    return paths.ancestors(path).find((folder) => this.spellings.has(folder));
  }

  /** Undefined for anything but a file, such as the left side of a diff. */
  pathOf(uri: string): string | undefined {
    const spelled = spelledPath(uri);
    return spelled && paths.child(realFolder(paths.dirname(spelled), this.disk), paths.basename(spelled));
  }

  /** The same for a folder, which may itself be a link. */
  pathOfFolder(uri: string): string | undefined {
    const spelled = spelledPath(uri);
    return spelled && realFolder(spelled, this.disk);
  }

  uriOf(path: string): string {
    const folder = this.folderOf(path);
    const spelled = folder && this.spellings.get(folder);
    return URI.file(spelled ? paths.resolve(spelled, paths.relative(folder, path)) : path).toString();
  }
}

function spelledPath(uri: string): string | undefined {
  if (!/^file:/i.test(uri)) return undefined;
  const { authority, path } = URI.parse(uri);
  if (authority && authority !== 'localhost') return paths.normalize(`//${authority}${path}`);
  return paths.normalize(/^\/[a-z]:/i.test(path) ? `${path.slice(1, 3)}/${path.slice(3)}` : path);
}

// The analysis spells every path one way on every platform, so that paths can be compared as strings.

export function normalize(path: string): string {
  const slashed = path.replaceAll('\\', '/');
  const root = /^(?:[a-z]:\/|\/\/(?=[^/])|\/)?/i.exec(slashed)?.[0] ?? '';
  const parts: string[] = [];
  for (const part of slashed.slice(root.length).split('/')) {
    if (part === '' || part === '.') continue;
    if (part !== '..') parts.push(part);
    else if (parts.length > 0 && parts.at(-1) !== '..') parts.pop();
    else if (!root) parts.push(part);
  }
  return root.toLowerCase() + parts.join('/') || '.';
}

export function isAbsolute(path: string): boolean {
  return /^(?:[a-z]:)?[/\\]/i.test(path);
}

export function resolve(folder: string, path: string): string {
  return normalize(isAbsolute(path) ? path : child(folder, path));
}

/** Faster than `resolve`, for a plain name in a normalised folder. */
export function child(folder: string, name: string): string {
  return folder.endsWith('/') ? folder + name : `${folder}/${name}`;
}

/** A root's parent is itself. */
export function dirname(path: string): string {
  const slash = path.lastIndexOf('/');
  return path.slice(0, slash === path.indexOf('/') ? slash + 1 : slash);
}

export function basename(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** True for the folder itself too. */
export function isInside(folder: string, path: string): boolean {
  return path === folder || path.startsWith(child(folder, ''));
}

export function isInsideAny(folders: readonly string[], path: string): boolean {
  return folders.some((folder) => isInside(folder, path));
}

export function relative(folder: string, path: string): string {
  const inside = child(folder, '');
  if (path.startsWith(inside)) return path.slice(inside.length) || '.';
  const [from, to] = [folder.split('/').filter(Boolean), path.split('/').filter(Boolean)];
  let shared = 0;
  while (shared < from.length && from[shared] === to[shared]) shared++;
  if (shared === 0 && /^[a-z]:/.test(path)) return path;
  return [...from.slice(shared).map(() => '..'), ...to.slice(shared)].join('/') || '.';
}

/** The folder, then each one above it. */
export function ancestors(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder || parent === '' ? [folder] : [folder, ...ancestors(parent)];
}

/** The nearest folder above all of them. Paths on different drives have none. */
export function commonFolder(paths: readonly string[]): string | undefined {
  return ancestors(dirname(paths[0] ?? '/')).find((folder) => paths.every((path) => isInside(folder, path)));
}

/** As much of a path as tells it from the others. */
export function shortAmong(paths: readonly string[], path: string): string {
  const common = commonFolder(paths);
  return common ? relative(common, path) : path;
}

/** The nearest entry of a name, in a folder or above it. */
export function nearest(folder: string, name: string, exists: (path: string) => boolean): string | undefined {
  return ancestors(folder)
    .map((each) => child(each, name))
    .find(exists);
}

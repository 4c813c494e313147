// The files shipped beside the code: facts under data/ and the rules' pages under docs/rules/.
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** Set by esbuild.mjs: the way from a bundle's folder to the package's. */
declare const BUNDLE_TO_PACKAGE: string | undefined;

const PACKAGE_FOLDER = resolve(__dirname, typeof BUNDLE_TO_PACKAGE === 'string' ? BUNDLE_TO_PACKAGE : '../../..');

/** Reads a file by its path below `data/`; undefined when there is none. */
export function readData(name: string): string | undefined {
  // Names are built from users' resource types and module sources.
  if (name.split(/[/\\]/).includes('..')) return undefined;
  const path = join(PACKAGE_FOLDER, 'data', name);
  return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
}

/** The native path of a rule's Markdown page. */
export function rulePagePath(rule: string): string {
  return join(PACKAGE_FOLDER, 'docs', 'rules', `${rule}.md`);
}

export function readRulePage(rule: string): string {
  return readFileSync(rulePagePath(rule), 'utf8');
}

export function packageVersion(): string {
  return (JSON.parse(readFileSync(join(PACKAGE_FOLDER, 'package.json'), 'utf8')) as { version: string }).version;
}

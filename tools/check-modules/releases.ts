import { posix } from 'node:path';
import { readData } from '../../server/src/host/data';
import { satisfies } from '../../server/src/terraform/versions';
import type { Family } from './calls';

interface Entry {
  readonly name: string;
  readonly releases: string;
  readonly descriptions: Readonly<Record<string, string>>;
}

const read = (name: string): string => readData(`modules/${name}`) ?? '';

/**
 * With constraints, every known release that one of them allows. Otherwise the edges: the first and last release of each
 * major, and both sides of each release that a description names in `since`.
 */
export function releasesToCheck(family: Family, constraints: readonly string[]): [release: string, commit: string][] {
  const entry = (JSON.parse(read('catalog.json')) as Entry[]).find(({ name }) => name === family.name);
  if (!entry) throw new Error(`data/modules/catalog.json has no entry for ${family.name}.`);
  const known = Object.entries(JSON.parse(read(entry.releases)) as Record<string, string>).filter(([release]) =>
    satisfies(release, family.releases),
  );
  if (constraints.length > 0) return known.filter(([release]) => constraints.some((each) => satisfies(release, each)));
  const text = Object.values(entry.descriptions).map(textWithCallees).join('');
  const startsAnew = (release: string | undefined): boolean =>
    release === undefined || release.endsWith('.0.0') || text.includes(`since("${release}")`);
  return known.filter(([release], index) => startsAnew(release) || startsAnew(known[index + 1]?.[0]));
}

function textWithCallees(folder: string): string {
  const text = read(`${folder}/main.tf`);
  const callees = [...text.matchAll(/source += "(\..*)"/g)].map(([, source = '']) => posix.join(folder, source));
  return text + callees.map(textWithCallees).join('');
}

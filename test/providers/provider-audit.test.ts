// Holds the data against labels read from the provider's source. docs/provider-facts.md has the method.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readData } from '../../server/src/host/data';
import { ProviderFacts } from '../../server/src/providers/facts';
import { readProviderData } from '../../tools/provider-facts/data-files';
import { NODE_GROUP_DEPENDENCIES, seededSample } from '../../tools/provider-facts/sample';

/** Every argument that no list names updates in place. `block.*` is the block with all that it holds. */
interface Labels {
  file: string;
  commit: string;
  replace?: string[];
  mayReplace?: string[];
  /** Added or changed since that commit. */
  unchecked?: string[];
}

const audit: Record<string, Labels> = JSON.parse(readFileSync(new URL('provider-audit.json', import.meta.url), 'utf8'));
const generated = readProviderData('aws')!.types;
const facts = new ProviderFacts(readData);

const names = (pattern: string, path: string) =>
  pattern.endsWith('.*') ? `${path}.`.startsWith(pattern.slice(0, -1)) : pattern === path;

function labelOf({ replace = [], mayReplace = [], unchecked = [] }: Labels, path: string) {
  const among = (patterns: string[]) => patterns.some((pattern) => names(pattern, path));
  // The provider adds region to every type, in no file of the type's own.
  if (path === 'region' || among(unchecked)) return undefined;
  return among(replace) ? 'replace' : among(mayReplace) ? 'may-replace' : 'update';
}

function score(effectOf: (type: string, path: string) => string) {
  const claims = Object.entries(audit).flatMap(([type, labels]) =>
    Object.keys(generated[type]!).flatMap((path) => {
      const [label, effect] = [labelOf(labels, path), effectOf(type, path).replace('roll', 'update')];
      return label && (effect === 'replace' || effect === 'update')
        ? [{ argument: `${type}.${path}`, label, effect }]
        : [];
    }),
  );
  return { checked: claims.length, wrong: claims.filter(({ label, effect }) => label !== effect) };
}

test('the audit covers the seeded sample and what node groups depend on', () => {
  const expected = [...NODE_GROUP_DEPENDENCIES, ...seededSample(Object.keys(generated), '1', 40)];
  expect(new Set(Object.keys(audit))).toEqual(new Set(expected));
});

test('every label names an argument', () => {
  const stray = Object.entries(audit).flatMap(([type, { replace = [], mayReplace = [], unchecked = [] }]) =>
    [...replace, ...mayReplace, ...unchecked].filter(
      (pattern) => !Object.keys(generated[type]!).some((path) => names(pattern, path)),
    ),
  );
  expect(stray).toEqual([]);
});

test('what is called "replaces" or "in place" agrees with the source, before the overlay and after it', () => {
  expect(score((type, path) => generated[type]![path]![0])).toEqual({ checked: 696, wrong: [] });
  expect(score((type, path) => facts.argumentsOf(type)!.get(path)!.effect)).toEqual({ checked: 696, wrong: [] });
});

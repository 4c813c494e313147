import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareReleases, satisfies } from '../../server/src/terraform/versions';

test.each([
  ['20.24.0', 'v20.24.0', true],
  ['v20.24.0', '= 20.24', true],
  ['20.24.1', '20.24', false],
  ['20.24.0', '!= 20.24.0', false],
  ['20.37.2', '~> 20.0', true],
  ['21.0.0', '~> 20.0', false],
  ['20.7.0', '~>20.8', false],
  ['20.8.5', '~> 20.8.1', true],
  ['20.9.0', '~> 20.8.1', false],
  ['21.0.0', '~> 20', true],
  ['19.10.0', '> 19.9.0, <= 19.10', true],
  ['20.0.0', '>= 19, < 20', false],
  ['21.0.0-rc.1', '21.0.0-rc.1', true],
  ['21.0.0-rc.1', '>= 20', false],
  ['21.0.0-rc.10', '> 21.0.0-rc.9', true],
  ['21.0.0', '>= 21.0.0-rc.1', true],
  ['21.0.0', '~> 21.0.0-rc.1', false],
  ['21.0.0+build', '21.0.0', true],
  ['21.0.0', '', false],
  ['21.0.0', '^21', false],
  ['21.0.0', '>= 20,', false],
  ['main', '>= 0', false],
])('%s meets "%s": %s', (version, constraint, expected) => {
  expect(satisfies(version, constraint)).toBe(expected);
});

test('release numbers are in the order of their versions', () => {
  const version = fc.tuple(fc.nat(120), fc.nat(120), fc.nat(120)).map((segments) => segments.join('.'));
  fc.assert(
    fc.property(version, version, (a, b) => compareReleases(a, b) < 0 === satisfies(a, `< ${b}`)),
    { seed: 1 },
  );
  const padded = (text: string): string => text.replace(/\d+/g, (digits) => digits.padStart(3, '0'));
  fc.assert(
    fc.property(version, version, (a, b) => compareReleases(a, b) < 0 === padded(a) < padded(b)),
    { seed: 1 },
  );
  const ordered = ['20.9.0', '20.37.2', '21.0.0-rc.1', '21.0.0-rc.2', '21.0.0-rc.10', 'v21.0.0'];
  expect(ordered.toReversed().sort(compareReleases)).toEqual(ordered);
});

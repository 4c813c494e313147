import { expect, test } from 'vitest';
import { moduleCacheFolder } from '../../server/src/host/cache-folder';
import { recordName } from '../../server/src/terraform/module-cache';
import { locationOf } from '../../server/src/terraform/module-location';
import { isSameSource } from '../../server/src/terraform/module-source';
import { isolate } from './support';

test.each([
  ['github.com/Acme/eks?ref=v1', { url: 'https://github.com/Acme/eks.git', ref: 'v1' }],
  ['github.com/acme/eks.git//a/b', { url: 'https://github.com/acme/eks.git', subfolder: 'a/b' }],
  ['github.com/acme/eks/a', { url: 'https://github.com/acme/eks.git', subfolder: 'a' }],
  ['git::bitbucket.org/acme/eks', { url: 'https://bitbucket.org/acme/eks.git' }],
  [
    'git@example.com:acme/eks.git//a?ref=a%2Fb',
    { url: 'ssh://git@example.com/acme/eks.git', ref: 'a/b', subfolder: 'a' },
  ],
  ['git::ci@example.com:eks.git', { url: 'ssh://ci@example.com/eks.git' }],
  ['git::ssh://git@example.com:2222/eks.git?depth=1', { url: 'ssh://git@example.com:2222/eks.git', ref: undefined }],
  ['git::https://example.com/eks.git//a?ref=v1', { kind: 'git', url: 'https://example.com/eks.git', subfolder: 'a' }],
  ['https://example.com/eks.zip//a?sig=1', { kind: 'http', url: 'https://example.com/eks.zip?sig=1', subfolder: 'a' }],
  ['Acme/eks/aws//a', { kind: 'registry', host: 'registry.terraform.io', name: 'Acme/eks/aws', subfolder: 'a' }],
  ['App.Example.com:8443/acme/eks/aws', { kind: 'registry', host: 'app.example.com:8443' }],
])('%s', (source, location) => {
  expect(locationOf(source)).toMatchObject(location);
});

test.each(['hg::https://example.com/eks', 'gcs::https://example.com/eks.zip', 'oci://example.com/eks', '/srv/eks', ''])(
  '%j cannot be fetched',
  (source) => expect(locationOf(source)).toBeUndefined(),
);

test('a record serves any subfolder and password, and no other port or ref', () => {
  const name = (rest: string) => recordName({ source: `git::https://${rest}`, version: undefined });
  expect(name('ci:secret@example.com/eks//a?ref=v1')).toBe(name('example.com/eks.git?ref=v1'));
  expect(
    new Set(['example.com/eks?ref=v1', 'example.com:8443/eks?ref=v1', 'example.com/eks?ref=V1'].map(name)).size,
  ).toBe(3);
});

test.skipIf(process.platform !== 'linux')('the cache is in the usual place, by its real path', () => {
  const home = isolate().write({ 'real/a': '' }).link('link', 'real');
  expect(moduleCacheFolder({})).toBe(home.path('.cache/steadyplan/.steadyplan-modules'));
  expect(moduleCacheFolder({ XDG_CACHE_HOME: home.path('link') })).toBe(
    home.path('real/steadyplan/.steadyplan-modules'),
  );
});

test.each([
  ['github.com/Acme/eks/a?ref=v1', 'git::ssh://git@github.com/acme/eks.git//a?ref=v1&depth=1', true],
  ['git@example.com:acme/eks.git', 'git::https://example.com:443/acme/eks/', true],
  ['registry.opentofu.org/acme/eks/aws', 'Acme/eks/aws', true],
  ['git::ssh://git@example.com:7999/eks.git', 'git::https://example.com/eks.git', true],
  ['git::https://example.com:8443/eks.git', 'git::https://example.com:9443/eks.git', false],
  ['https://example.com/A.zip', 'https://example.com/a.zip', false],
  ['s3::https://s3.amazonaws.com/b/A.zip', 's3::https://s3.amazonaws.com/b/a.zip', false],
  ['https://example.com/a.zip?v=1', 'https://example.com/a.zip?v=2', false],
])('%s and %s are one module: %s', (left, right, isSame) => {
  expect(isSameSource(left, right)).toBe(isSame);
});

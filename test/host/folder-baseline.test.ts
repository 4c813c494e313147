import { expect, test } from 'vitest';
import { DiskFiles } from '../../server/src/host/disk';
import { FolderBaseline } from '../../server/src/host/folder-baseline';
import { type Files, scratch } from '../support/scratch';

function compare(files: Files, shared: string[] = []) {
  const folder = scratch(files);
  const sharedPaths = shared.map((name) => folder.path(name));
  const baseline = new FolderBaseline(new DiskFiles(), folder.path('new/root'), folder.path('old/root'), sharedPaths);
  return { folder, baseline, read: (name: string) => baseline.read(folder.path(`new/root/${name}`)) };
}

test('the copy stands in for the folder, but for installed modules and var files that were named', () => {
  const { folder, baseline, read } = compare(
    {
      'old/root/main.tf': 'old\n',
      'new/root/main.tf': 'new\r\n',
      'new/root/added.tf': 'added',
      'new/root/named.tfvars': 'named',
      'new/root/.terraform/modules/modules.json': 'installed',
    },
    ['new/root/named.tfvars'],
  );
  const names = ['main.tf', 'added.tf', 'named.tfvars', '.terraform/modules/modules.json'];
  expect(names.map(read)).toEqual(['old\n', undefined, 'named', 'installed']);
  expect(baseline.list(folder.path('new/root'))?.map(({ name }) => name)).toEqual(['.terraform', 'main.tf']);
  expect(baseline.realPath(folder.path('new/root/main.tf'))).toBe(folder.path('new/root/main.tf'));
});

test('a module outside the folder comes from beside the copy, or else from the working files', () => {
  const { folder, baseline, read } = compare({
    'old/root/main.tf': '',
    'old/copied/main.tf': 'old',
    'new/copied/main.tf': 'new',
    'new/copied/added.tf': 'added',
    'new/uncopied/main.tf': 'only',
  });
  expect(['../copied/main.tf', '../copied/added.tf', '../uncopied/main.tf'].map(read)).toEqual([
    'old',
    undefined,
    'only',
  ]);
  expect(baseline.list(folder.path('new/uncopied'))).toEqual([{ name: 'main.tf', kind: 'file' }]);
});

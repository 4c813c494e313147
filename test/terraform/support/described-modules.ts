// The public EKS modules cannot be fetched or committed. Terraform therefore runs our descriptions of them, from
// data/modules, while Steadyplan reads the registry call as a user writes it.
import { readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { readData } from '../../../server/src/host/data';
import { Descriptions } from '../../../server/src/project/descriptions';
import { ModuleCatalog } from '../../../server/src/project/module-catalog';
import { compareReleases } from '../../../server/src/terraform/versions';
import type { Files } from '../../../tools/lab/run-configuration';

const DESCRIPTIONS = join(import.meta.dirname, '../../../data/modules');
const REGISTRY_CALL = /source\s*= "(\w[^"]*)"\n\s*version\s*= "([^"]*)"/g;
/** Blocks that only Steadyplan understands, and the one that would need the Kubernetes provider. */
const FOREIGN_BLOCK = /^resource "(steadyplan_|kubernetes_)[^]*?^}/gm;
/** Older releases have these, and AWS provider 6 does not. */
const DROPPED_BLOCK = /^ {2}dynamic "elastic_(gpu|inference)_[^]*?^ {2}}/gm;

const catalog = new ModuleCatalog(readData);
const descriptions = new Descriptions(readData);

export function withDescribedModules(files: Files): Files {
  const result: Record<string, string> = {};
  const isSet = (input: string): boolean => Object.values(files).some((text) => text.includes(input));
  for (const [path, text] of Object.entries(files)) {
    result[path] = text.replace(REGISTRY_CALL, (_, source: string, version: string) => {
      const description = catalog.describe({ source, version, inputs: [] });
      if (description?.kind !== 'described') throw new Error(`data/modules does not describe ${source} ${version}.`);
      const copy = `described-${description.release}`;
      Object.assign(result, descriptionsAt(description.release, posix.join(posix.dirname(path), copy), isSet));
      return `source = "./${copy}/${posix.relative('modules', posix.dirname(description.file))}"`;
    });
  }
  return result;
}

function descriptionsAt(release: string, folder: string, isSet: (input: string) => boolean): Files {
  const mains = readdirSync(DESCRIPTIONS, { recursive: true, encoding: 'utf8' }).filter((path) =>
    path.endsWith('main.tf'),
  );
  // Terraform reads one folder, so each description gets its own copy of the files that it shares.
  const copies = mains
    .map(posix.dirname)
    .flatMap((own) => descriptions.pathsOf(`modules/${own}`, isSet).map((path) => ({ own, path })));
  return Object.fromEntries(
    copies.map(({ own, path }) => [
      `${folder}/${own}/${posix.basename(path)}`,
      readData(path)!
        .replace(FOREIGN_BLOCK, '')
        .replace(DROPPED_BLOCK, '')
        // The cloudinit provider is not installed. A description needs only that the read can be deferred.
        .replaceAll('cloudinit_config', 'null_data_source')
        .replace(/^ {2}part \{$/gm, '  inputs = {')
        .replaceAll('].rendered', '].id')
        .replaceAll('kubernetes_config_map.aws_auth[*].id', '[]')
        .replace(/since\("([\d.]+)"\)/g, (_, first: string) => String(compareReleases(release, first) >= 0)),
    ]),
  );
}

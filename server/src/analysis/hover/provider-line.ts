// Says which provider release a fact comes from, and whether the user's lock file pins another major.
import { attributeNamed, blocksOfType } from '../../syntax/walk';
import type { Loader } from '../../project/loader';
import { child, dirname } from '../../files/paths';
import type { HoverContext } from './context';

const LOCK_FILE = '.terraform.lock.hcl';
const RELEASE = /^\d{1,9}\.\d{1,9}\.\d{1,9}/;

export function providerLine({ facts, file, loader, configurations }: HoverContext, type: string): string | undefined {
  const provider = facts.providerOf(type);
  if (!provider) return undefined;
  const roots = configurations().map(({ root }) => root);
  const pinned = [...new Set(roots.length > 0 ? roots : [dirname(file.path)])].flatMap((root) =>
    pinnedReleases(loader, root, provider.name),
  );
  const others = [...new Set(pinned)].filter((release) => majorOf(release) !== majorOf(provider.version));
  const source = `From ${provider.name === 'aws' ? 'AWS' : provider.name} provider ${provider.version}.`;
  return others.length === 0 ? source : `${source} \`${LOCK_FILE}\` pins ${others.join(' and ')}, which may differ.`;
}

function pinnedReleases(loader: Loader, root: string, name: string): string[] {
  const loaded = loader.file(child(root, LOCK_FILE));
  if (!loaded || !('file' in loaded)) return [];
  return blocksOfType(loaded.file.body, 'provider').flatMap(({ labels, body }) => {
    const version = attributeNamed(body, 'version')?.value;
    // Terraform and OpenTofu name different registries.
    if (!labels[0]?.text.endsWith(`/hashicorp/${name}`) || version?.kind !== 'literal') return [];
    return RELEASE.exec(String(version.value))?.[0] ?? [];
  });
}

function majorOf(release: string): number {
  return parseInt(release, 10);
}

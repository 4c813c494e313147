// Says which provider release a fact comes from, and whether the user's lock file pins another major.
import { dirname } from '../../files/paths';
import { lockedReleases } from '../../project/toolchain';
import { LOCK_FILE } from '../../terraform/file-kinds';
import { code } from '../../text/markdown';
import type { HoverContext } from './context';

export function providerLine({ facts, file, loader, configurations }: HoverContext, type: string): string | undefined {
  const provider = facts.providerOf(type);
  if (!provider) return undefined;
  const roots = configurations().map(({ root }) => root);
  const pinned = [...new Set(roots.length > 0 ? roots : [dirname(file.path)])].flatMap((root) =>
    lockedReleases(loader, root, provider.name),
  );
  const others = [...new Set(pinned)].filter((release) => majorOf(release) !== majorOf(provider.version));
  const source = `From ${provider.name === 'aws' ? 'AWS' : provider.name} provider ${provider.version}.`;
  return others.length === 0 ? source : `${source} ${code(LOCK_FILE)} pins ${others.join(' and ')}, which may differ.`;
}

function majorOf(release: string): number {
  return parseInt(release, 10);
}

// Chooses the provider release whose facts a hover gives, and says where the user's may differ.
import { dirname } from '../../files/paths';
import { lockedReleases } from '../../project/toolchain';
import type { ProviderFacts } from '../../providers/facts';
import { LOCK_FILE } from '../../terraform/file-kinds';
import { majorOf } from '../../terraform/versions';
import { code } from '../../text/markdown';
import type { HoverContext } from './context';

export interface HoverRelease {
  readonly facts: ProviderFacts;
  /** Undefined for a type that no provider of ours serves. */
  readonly line: string | undefined;
  /** The part of the line that says that the user's release is another. */
  readonly caveat?: string;
}

export function releaseFor(context: HoverContext, type: string): HoverRelease {
  const provider = context.facts.providerOf(type);
  if (!provider) return { facts: context.facts, line: undefined };
  if (provider.name === 'aws') return awsRelease(context);
  const others = lockedIn(context, provider.name).filter((release) => majorOf(release) !== majorOf(provider.version));
  const caveat = others.length > 0 ? ` ${code(LOCK_FILE)} pins ${others.join(' and ')}, which may differ.` : '';
  return { facts: context.facts, line: `From ${provider.name} provider ${provider.version}.${caveat}`, caveat };
}

/** A module that several roots call gets the facts of the newest major among them. */
function awsRelease(context: HoverContext): HoverRelease {
  const ofRoots = context.configurations().map(({ evaluation }) => evaluation.project.aws.major);
  const majors = [...new Set(ofRoots.length > 0 ? ofRoots : lockedIn(context, 'aws').map(majorOf))].sort();
  const facts = majors.length > 0 ? context.facts.ofAwsMajor(Math.max(...majors)) : context.facts;
  const others = majors.filter((major) => major !== facts.awsMajor);
  const caveat = others.length > 0 ? ` This is run with provider ${others.join(' and ')}, which may differ.` : '';
  return { facts, line: `From AWS provider ${facts.releaseOf('aws')}.${caveat}`, caveat };
}

function lockedIn({ file, loader, configurations }: HoverContext, provider: string): string[] {
  const roots = configurations().map(({ root }) => root);
  const locked = [...new Set(roots.length > 0 ? roots : [dirname(file.path)])].flatMap((root) =>
    lockedReleases(loader, root, provider),
  );
  return [...new Set(locked.map(({ text }) => text))];
}

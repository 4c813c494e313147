// What the files tell of the program and the provider releases that a root is run with.
import { basename, child } from '../files/paths';
import { entryNamed } from '../syntax/key-paths';
import type { Expression, SourceFile } from '../syntax/tree';
import { attributeNamed, blocksOfType } from '../syntax/walk';
import { contentsOf, literalString } from '../terraform/declarations';
import { isOpenTofuFile, isOverrideFile, LOCK_FILE } from '../terraform/file-kinds';
import type { ModuleDefinition } from '../terraform/module-definition';
import type { Place } from '../terraform/problem';
import { compareReleases, parseConstraint, satisfies } from '../terraform/versions';
import { cached } from '../text/caching';
import type { Loader } from './loader';
import type { ModuleTree } from './module-tree';

export type Program = 'terraform' | 'opentofu';

/** A release in a lock file, or a version constraint. */
export interface Requirement extends Place {
  readonly text: string;
}

interface LockedProvider extends Requirement {
  /** Such as `registry.terraform.io/hashicorp/aws`. */
  readonly source: string;
}

function lockedProviders(loader: Loader, folder: string): LockedProvider[] {
  const file = loader.parsedFile(child(folder, LOCK_FILE));
  if (!file) return [];
  return blocksOfType(file.body, 'provider').map(({ type, labels, body }) => ({
    source: labels[0]?.text ?? '',
    text: literalString(contentsOf(file, body), 'version') ?? '',
    file,
    span: attributeNamed(body, 'version')?.value ?? type,
  }));
}

/** The releases of one of HashiCorp's providers in a folder's lock file, from whichever registry. */
export function lockedReleases(loader: Loader, folder: string, provider: string): Requirement[] {
  return lockedProviders(loader, folder).flatMap(({ source, text, file, span }) => {
    const release = source.endsWith(`/hashicorp/${provider}`) && /^\d{1,9}\.\d{1,9}\.\d{1,9}/.exec(text)?.[0];
    return release ? { text: release, file, span } : [];
  });
}

/** The version constraints that the modules put on the AWS provider. Those that are malformed are left out. */
export function awsConstraints({ nodes }: ModuleTree): Requirement[] {
  return [...new Set(nodes.map(({ definition }) => definition))].flatMap(awsConstraintsIn);
}

const awsConstraintsIn = cached(({ providers, otherBlocks }: ModuleDefinition): Requirement[] => {
  const versionIn = (file: SourceFile, written: Expression | undefined): Requirement[] => {
    if (written?.kind === 'literal') return [{ text: String(written.value), file, span: written }];
    if (written?.kind !== 'object') return [];
    return versionIn(file, entryNamed(written, 'version')?.value);
  };
  const ofBlocks = [...providers.values()]
    .flatMap(({ name, contents }) => (name === 'aws' && contents.attributes.get('version')) || [])
    .flatMap(({ file, node }) => versionIn(file, node.value));
  const required = otherBlocks.flatMap(({ file, node }) =>
    blocksOfType(node.body, 'required_providers').flatMap(({ body }) =>
      versionIn(file, attributeNamed(body, 'aws')?.value),
    ),
  );
  // An override file's requirement takes the place of the others.
  const overriding = required.filter(({ file }) => isOverrideFile(basename(file.path))).slice(-1);
  return [...ofBlocks, ...(overriding.length > 0 ? overriding : required)].filter(({ text }) => parseConstraint(text));
});

/** A locked release that a constraint rules out is left behind: nothing runs until `init -upgrade` drops it. */
export function lockedAwsReleases(loader: Loader, folder: string, constraints: readonly Requirement[]): Requirement[] {
  return lockedReleases(loader, folder, 'aws').filter((locked) =>
    constraints.every(({ text }) => satisfies(locked.text, text)),
  );
}

/** A release or a constraint allows nothing from another release on. */
export function isBelow(requirement: string, release: string): boolean {
  const constraint = parseConstraint(requirement);
  if (!constraint || constraint.allows(release) || constraint.allows('999.0.0')) return false;
  // One with an upper bound that rules out the release allows a later one only by naming something later.
  return constraint.bounds.every((bound) => compareReleases(bound, release) <= 0);
}

/** The lock file or a version constraint holds the AWS provider below a release. */
export function isProviderBelow(loader: Loader, folder: string, tree: ModuleTree, release: string): boolean {
  const constraints = awsConstraints(tree);
  return [...lockedAwsReleases(loader, folder, constraints), ...constraints].some(({ text }) => isBelow(text, release));
}

/** Undefined where the files would suit either. The providers of a state stand in for a missing lock file. */
export function programOf(
  loader: Loader,
  folder: string,
  tree: ModuleTree,
  live: readonly string[] = [],
): Program | undefined {
  if (tree.nodes.some(({ definition }) => needsOpenTofu(definition))) return 'opentofu';
  const locked = lockedProviders(loader, folder).map(({ source }) => source);
  const hosts = new Set((locked.length > 0 ? locked : live).map((source) => source.split('/')[0]));
  const [isTofu, isTerraform] = [hosts.has('registry.opentofu.org'), hosts.has('registry.terraform.io')];
  return isTofu === isTerraform ? undefined : isTofu ? 'opentofu' : 'terraform';
}

function needsOpenTofu({ files, providers, resources, calls, otherBlocks }: ModuleDefinition): boolean {
  return (
    files.some(({ path }) => isOpenTofuFile(path)) ||
    [...providers.values()].some(({ contents }) => contents.attributes.has('for_each')) ||
    [...resources.values(), ...calls.values()].some(({ lifecycle }) => lifecycle.attributes.has('enabled')) ||
    otherBlocks.some(({ node }) => node.type.text === 'terraform' && blocksOfType(node.body, 'encryption').length > 0)
  );
}

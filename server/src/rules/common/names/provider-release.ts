import { entryNamed } from '../../../rewrite/rewrite';
import { parseConstraint, releaseNumber } from '../../../terraform/versions';
import type { NodeGroup } from '../../../pools/node-group';
import type { Block, Expression } from '../../../syntax/tree';
import { blocksOfType } from '../../../syntax/walk';
import { child } from '../../../files/paths';

/** The first release of the AWS provider with node_group_name_prefix, by its changelog. */
const FIRST_WITH_PREFIX = '3.40.0';
const LOCKED_RELEASE = /^provider\s+"[^"]*\/hashicorp\/aws"\s*\{[^}]*?\bversion\s*=\s*"([^"]+)"/m;

/** False when the lock file or a version constraint holds the provider below that release. */
export function providerTakesPrefix({ evaluation: { tree, loader } }: NodeGroup): boolean {
  const lock = loader.text(child(tree.root.definition.folder, '.terraform.lock.hcl'));
  const locked = typeof lock === 'string' ? LOCKED_RELEASE.exec(lock)?.[1] : undefined;
  const written = tree.nodes.flatMap(({ definition }) =>
    definition.otherBlocks.flatMap(({ node }) => constraintsIn(node)),
  );
  return [...(locked ? [locked] : []), ...written].every(allowsPrefix);
}

function constraintsIn(block: Block): string[] {
  const textOf = (version: Expression | undefined): string[] => {
    if (version?.kind === 'object') return textOf(entryNamed(version, 'version')?.value);
    return version?.kind === 'literal' ? [String(version.value)] : [];
  };
  if (block.type.text === 'provider' && block.labels[0]?.text === 'aws')
    return textOf(entryNamed(block, 'version')?.value);
  return blocksOfType(block.body, 'required_providers').flatMap((required) =>
    textOf(entryNamed(required, 'aws')?.value),
  );
}

/** A constraint that rules out the first such release allows a later one only by naming something later. */
function allowsPrefix(text: string): boolean {
  const constraint = parseConstraint(text);
  if (!constraint || constraint.allows(FIRST_WITH_PREFIX)) return true;
  return constraint.bounds.some((bound) => releaseNumber(bound) > releaseNumber(FIRST_WITH_PREFIX));
}

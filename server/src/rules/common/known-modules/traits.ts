import type { NodeGroup } from '../../../pools/node-group';
import type { Traits } from '../../../project/module-traits';

/** None for a group that no known module makes. */
export function traitsOf({ description }: NodeGroup): Traits {
  return description?.traits ?? {};
}

/** The first of a finding's groups, if known modules make them all. A fix then speaks the module's inputs. */
export function firstIfKnown(groups: readonly NodeGroup[]): NodeGroup | undefined {
  return groups.every(({ description }) => description !== undefined) ? groups[0] : undefined;
}

/** What a trait is in any known module, by which a rule can tell a copy or a fork of one too. */
export function inAnyModule<Name extends keyof Traits>(
  { evaluation }: NodeGroup,
  trait: Name,
): NonNullable<Traits[Name]>[] {
  return evaluation.project.loader.catalog.valuesOf(trait);
}

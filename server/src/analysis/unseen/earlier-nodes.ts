import { Configuration } from '../../pools/configuration';
import { mayHoldGroups } from '../../pools/group-inputs';
import type { Environment } from '../../project/root';
import { RootModel } from '../root-model';
import { holdsKarpenterObjects } from './karpenter/resources';

/** What a baseline's root made nodes with in some of its environments, in words. */
export function nodesMadeBy(model: RootModel, environments: readonly Environment[]): string | undefined {
  const configurations = (): Configuration[] => environments.map((each) => model.configuration(each));
  const hadGroups = model.tree.root.leadsToGroups
    ? configurations().some(({ groups }) => groups.length > 0)
    : mayHoldGroups(model.tree);
  if (hadGroups) return 'node groups';
  return configurations().some(holdsKarpenterObjects) ? 'Karpenter node pools or classes' : undefined;
}

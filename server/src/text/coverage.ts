import { counted } from './words';

/** How much was held against the baseline. A group counts once for each environment. */
export interface Compared {
  readonly roots: number;
  readonly environments: number;
  readonly groups: number;
}

/** "7 groups in 2 roots", for every summary. */
export function describeCompared({ roots, environments, groups }: Compared): string {
  const inEnvironments = environments > roots ? ` (${counted(environments, 'environment')})` : '';
  return `${groups === 0 ? 'no node groups' : counted(groups, 'group')} in ${counted(roots, 'root')}${inEnvironments}`;
}

/** The same as a sentence. With no groups it does not say "compared", which would read like an all-clear. */
export function comparedSentence(compared: Compared): string {
  return `${compared.groups === 0 ? 'Found' : 'Compared'} ${describeCompared(compared)}.`;
}

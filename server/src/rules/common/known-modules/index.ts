// Fixes for groups that a known module makes. They speak the module's inputs, in the caller's text.
import type { Fix } from '../../../rewrite/fix';
import type { NodeGroup } from '../../../pools/node-group';
import type { FixContext } from '../../rule';
import { namePrefixFixes } from './names';
import { emptyAccessFixes, refusedAccessFixes } from './remote-access';
import { templateVersionFixes } from './template-version';

export { pinKeyedInputs } from './names';

const FIXES: Readonly<Record<string, (groups: readonly NodeGroup[], context: FixContext) => (Fix | undefined)[]>> = {
  'empty-remote-access': emptyAccessFixes,
  'launch-template-conflict': refusedAccessFixes,
  'launch-template-version-alias': templateVersionFixes,
  'name-collision': namePrefixFixes,
};

/** For one finding of a rule, given all the groups that share it. */
export function knownModuleFixes(rule: string, groups: readonly NodeGroup[], context: FixContext): Fix[] {
  const areKnown = groups.length > 0 && groups.every(({ description }) => description !== undefined);
  return areKnown ? (FIXES[rule]?.(groups, context) ?? []).filter((fix) => fix !== undefined) : [];
}

// What every plan of a node group shows, edit or no edit. The plan is not harmless just because the fault is old.
import { restsOnDefault } from '../values/provenance';
import { isSequence, type Value } from '../values/value';
import { isTrue } from '../pools/evidence';
import type { ResourceInstance } from '../instances/resource-instance';
import { shownBlock } from './shown-blocks';
import { ON_A_DEFAULT, type Difference, type Effect } from './change';
import { attachment, isAlias, isBlankRemoteAccess } from './node-group-specifics';

/** Every apply with an alias calls UpdateNodegroupVersion. */
const SAME_VERSION = 'EKS may leave alone nodes that already run that version';

export function standingDifferences({ body, lifecycle, module }: ResourceInstance): Difference[] {
  const found: Difference[] = [];
  const add = (
    argument: string,
    effect: Effect,
    value: Value,
    evidence: readonly (Value | undefined)[],
    otherDoubt?: string,
  ): void => {
    if (lifecycle.ignores(argument) || lifecycle.damaged) return;
    const doubt = evidence.some((each) => each && restsOnDefault(each)) ? ON_A_DEFAULT : otherDoubt;
    found.push({ argument, before: value, after: value, effect, doubt, surelyDiffers: !doubt, standing: true });
  };

  for (const block of body.blocks('remote_access')) {
    if (!isTrue(block.presence) || block.body.contents.damaged || !isBlankRemoteAccess(block, [])) continue;
    add('remote_access', 'replace', shownBlock(block), [block.presence, block.body.argument('ec2_ssh_key')]);
  }
  const templates = body.blocks('launch_template');
  for (const { presence, body: block } of templates) {
    const version = block.argument('version');
    if (isTrue(presence) && version && isAlias(version))
      add('launch_template.version', 'roll', version, [presence, version], SAME_VERSION);
  }
  // EKS fills in a default type, unless a template gives one.
  const types = body.argument('instance_types');
  const mayGiveType = templates.some((block) => {
    const { template } = attachment(module.evaluation, block.body, []);
    return (
      template?.declaration.mode !== 'managed' || (template.body.argument('instance_type')?.kind ?? 'null') !== 'null'
    );
  });
  if (types && isSequence(types) && types.items.length === 0 && !mayGiveType)
    add('instance_types', 'replace', types, [types]);
  return found;
}

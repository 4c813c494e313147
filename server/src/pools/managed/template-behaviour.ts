// What EC2 stores of a launch template otherwise than it is written.
import { argumentOrNull } from '../../instances/body-instance';
import { quietByInstance, type ResourceInstance } from '../../instances/resource-instance';
import { sendsNone } from '../../plan/argument-verdict';
import type { ResourceBehaviour } from '../../plan/behaviour';
import { shownBlocks } from '../../plan/block-values';
import { certainly } from '../../plan/verdict';
import { AttributePath } from '../../terraform/attribute-path';
import { isTrue } from '../../values/value';
import { evidenceFor } from '../evidence';
import type { Drift } from '../pool-kind';
import { drift } from './drifts';

export const PLACEMENT = AttributePath.of('placement');

export const templateDrifts = quietByInstance(emptyPlacement);

export const TEMPLATE_BEHAVIOUR: ResourceBehaviour<Drift> = {
  drifts: templateDrifts,
  storedFor: (path, block) => (path.dotted === PLACEMENT.top ? block.names() : undefined),
};

/** The provider sends nothing for such a block, reads nothing back, and so plans to add it again. */
function emptyPlacement(template: ResourceInstance): Drift[] {
  const { lifecycle, body } = template;
  return (lifecycle.damaged || lifecycle.ignores(PLACEMENT) ? [] : body.blocks(PLACEMENT.top)).flatMap((block) => {
    if (block.body.damaged || block.standsForMany) return [];
    const names = block.body.names();
    const evidence = evidenceFor(
      template,
      [block.presence, ...names.map((name) => argumentOrNull(block.body, name))],
      ([present, ...settings]) => isTrue(present) && sendsNone(template, PLACEMENT, names, settings),
    );
    const after = shownBlocks([block]);
    return drift({ kind: 'empty-placement', path: PLACEMENT, verdict: certainly('update'), after, block }, evidence);
  });
}

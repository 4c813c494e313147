import { asTyped } from '../../plan/argument-verdict';
import { isInDoubt } from '../../pools/evidence';
import { DESIRED_SIZE } from '../../pools/managed/drifts';
import { sizesOf } from '../../pools/managed/refusals/sizes';
import type { NodeGroup } from '../../pools/node-group';
import { offered } from '../../rewrite/fix';
import { Rewrite } from '../../rewrite/rewrite';
import { branchesOf } from '../../values/choice';
import { termOf } from '../../values/term';
import { isMapping } from '../../values/value';
import { wayToGroup, whereNamed } from '../common/finding-places';
import { changeLifecycle } from '../common/lifecycle-edit';
import { siblingsOf } from '../common/sharing';
import { subjectIs } from '../common/wording';
import type { Rule } from '../rule';
import { AUTOSCALER_TAG, autoscalerSignIn, isOff } from './autoscaler';

export const desiredSizeDrift: Rule<NodeGroup> = {
  id: 'desired-size-drift',
  summary: 'Terraform and the Cluster Autoscaler both set desired_size, so each apply undoes the scaling.',
  explains: ['resize'],

  *check({ configuration }) {
    const exposed = configuration.managedGroups.flatMap((group) => group.checks.run(ifExposed));
    const sign = exposed.length > 0 ? autoscalerSignIn(configuration.evaluation) : undefined;
    if (!sign) return;
    for (const group of exposed.filter(canBeScaled)) {
      const body = group
        .blocks('scaling_config')
        .find((each) => each.body.contents.attributes.has('desired_size'))?.body;
      if (!body) continue;
      const at = whereNamed(group, body, 'desired_size', body.argument('desired_size'));
      const certain = sign.certain && !isInDoubt(group.resource);
      yield {
        about: group,
        at,
        severity: 'info',
        certain,
        doubt: sign.doubt,
        message: (subject) =>
          `${subjectIs(subject, certain)} scaled back by the next apply whenever the Cluster Autoscaler moves desired_size: it is not in ignore_changes.`,
        related: wayToGroup(group, at, undefined, [sign]),
        detail: group,
      };
    }
  },

  fixes([first], context) {
    // Ignoring the size would freeze an instance that only Terraform resizes.
    const isScaled = (group: NodeGroup): boolean =>
      canBeScaled(group) && autoscalerSignIn(group.configuration.evaluation) !== undefined;
    if (!first || !siblingsOf(first.detail, context).every(isScaled)) return [];
    const change = { ignore: [String(DESIRED_SIZE)], why: 'The Cluster Autoscaler sets desired_size.' };
    const rewrite = changeLifecycle(new Rewrite(), first.detail.resource.declaration, change);
    return offered(rewrite?.toFix('ignore-desired-size', 'Ignore changes to desired_size', 'review'));
  },
};

function ifExposed(group: NodeGroup): NodeGroup[] {
  return group.lifecycle.ignores(DESIRED_SIZE) || group.lifecycle.damaged ? [] : [group];
}

function canBeScaled(group: NodeGroup): boolean {
  const optsOut = branchesOf(group.argument('tags'))
    .filter(isMapping)
    .some(({ entries }) => branchesOf(entries.get(`${AUTOSCALER_TAG}enabled`)).some(isOff));
  const [min, , max] = sizesOf(group.resource);
  const hasRoom = termOf(asTyped(min, 'number')) !== termOf(asTyped(max, 'number'));
  return hasRoom && !optsOut;
}

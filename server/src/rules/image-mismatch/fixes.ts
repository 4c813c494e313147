import { imageRefusals } from '../../pools/managed/refusals/images';
import type { NodeGroup } from '../../pools/node-group';
import { templateArgument } from '../../pools/templates/contents';
import { imageOf, plainTypeOf } from '../../providers/eks-images';
import type { Fix } from '../../rewrite/fix';
import { quote } from '../../rewrite/hcl-text';
import { isAlwaysBlank, isBlank } from '../../values/blanks';
import { plainTextOf } from '../../values/scalar-text';
import { setConstant } from '../common/set-constant';
import type { FixContext } from '../rule';

export function amiTypeFix(group: NodeGroup, context: FixContext): Fix | undefined {
  const text = fittingType(group);
  const rewrite = setConstant(group, { argument: 'ami_type', textFor: fittingType }, context);
  const title = `Set ami_type to ${text} (replaces a live group; what runs on the nodes has to suit that image)`;
  return rewrite?.toFix('set-ami-type', title, 'manual');
}

function fittingType(group: NodeGroup): string | undefined {
  const [first, another] = imageRefusals(group);
  if (!first?.swap || another || group.lifecycle.ignores('ami_type')) return undefined;
  const { amiType, wanted } = first.swap;
  const image = imageOf(plainTextOf(amiType));
  // An image for accelerators or FIPS would lose what it was chosen for.
  if (!isBlank(amiType) && (!image || plainTypeOf(image) !== plainTextOf(amiType))) return undefined;
  // User data that was written for one system does not start the nodes of another.
  if (image?.system !== wanted.system && !isAlwaysBlank(templateArgument(group.resource, 'user_data')))
    return undefined;
  const type = plainTypeOf(wanted);
  return type && quote(type);
}

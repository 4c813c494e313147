import { argumentOrNull } from '../../instances/body-instance';
import type { ResourceInstance } from '../../instances/resource-instance';
import { isBlank } from '../../values/blanks';
import { eachBranch } from '../../values/choice';
import { knownText, type Value } from '../../values/value';
import { clusterOf } from '../cluster/membership';
import type { Profile } from '../profile';
import { isGiven, templateArgument } from '../templates/contents';
import { getsTemplateAsWritten, ignoresVersion } from '../templates/following';
import { instanceTypesOf } from './refusals/images';
import { sizesOf } from './refusals/sizes';
import { runsStockImage, imageArgumentsOf } from './stock-image';

export function profileOf(group: ResourceInstance): Profile {
  const { body, lifecycle } = group;
  const own = (name: string): Value => argumentOrNull(body, name);
  const [min, desired, max] = sizesOf(group);
  const [imageId, amiType, release] = [templateArgument(group, 'image_id'), own('ami_type'), own('release_version')];
  const unlessOwnImage = (value: Value): Value =>
    runsStockImage(imageId, imageArgumentsOf(group)) ? value : eachBranch(imageId, (id) => (isBlank(id) ? value : id));
  return {
    cluster: clusterOf(group) ?? own('cluster_name'),
    instanceTypes: instanceTypesOf(group),
    isSpot: knownText(own('capacity_type')) === 'SPOT',
    image: unlessOwnImage(amiType),
    build: {
      value: unlessOwnImage(release),
      isIgnored: isGiven(imageId) ? ignoresVersion(group) : lifecycle.ignores('release_version'),
    },
    version: isGiven(imageId) ? undefined : own('version'),
    sizes: { min, desired, max },
    mayLagTemplate: (isGiven(imageId) || isBlank(own('instance_types'))) && !getsTemplateAsWritten(group),
  };
}

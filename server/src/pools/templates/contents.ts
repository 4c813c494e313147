// What a group gets from its launch template.
import { argumentOrNull } from '../../instances/body-instance';
import type { ResourceInstance } from '../../instances/resource-instance';
import { givesImageOrVersion } from '../../providers/filled';
import { isFilled } from '../../values/blanks';
import { eachCombination } from '../../values/choice';
import { passThrough } from '../../values/provenance';
import { outOfSight } from '../../values/unknown';
import { isFalse, isTrue, UNSET, type Settled, type Value } from '../../values/value';
import { namesTemplate, templateBlocksOf, templateNamedBy, templateReferenceOf } from './launch-template';

const UNSEEN = outOfSight('launch_template');

/** What `read` gives for the group's template. It is null with no template, and unknown with one that we cannot see. */
export function readTemplate(group: ResourceInstance, read: (template: ResourceInstance) => Value): Value {
  const { body } = group;
  if (body.damaged) return UNSEEN;
  const blocks = templateBlocksOf(body);
  const forEachs = body.forEachsOf('launch_template');
  const given = (present: Settled | undefined, id: Settled | undefined, name: Settled | undefined): Value => {
    const template = isTrue(present) ? templateNamedBy(group, id, name) : undefined;
    if (!template || template.identity !== template.instance.address.text) return UNSEEN;
    const { instance } = template;
    return instance.declaration.mode === 'managed' && !instance.body.damaged ? read(instance) : UNSEEN;
  };
  return eachCombination(
    blocks.flatMap((block) => [block.presence, ...templateReferenceOf(block)]),
    (settled) => {
      const mayName = (index: number): boolean =>
        blocks[index / 3]?.body.damaged || namesTemplate(settled[index + 1], settled[index + 2]);
      const at = settled.findIndex((each, index) => index % 3 === 0 && !isFalse(each) && mayName(index));
      const value = at === -1 ? UNSET : given(settled[at], settled[at + 1], settled[at + 2]);
      const influences = [...forEachs, ...settled].map(({ trace }) => trace);
      return passThrough(value, 'selected', undefined, influences);
    },
  );
}

/** One argument of the group's template. */
export function templateArgument(group: ResourceInstance, name: string): Value {
  return readTemplate(group, (template) => launchArgument(template, name));
}

/** What a template or a launch configuration ignores has a live value that its text does not tell. */
export function launchArgument({ lifecycle, body }: ResourceInstance, name: string): Value {
  return lifecycle.ignores(name) ? UNSEEN : argumentOrNull(body, name);
}

/** The type that a group's template names. Where that is blank, and the group names none, EKS fills in its default. */
export function typeInTemplate(group: ResourceInstance): Value {
  return readTemplate(group, (template) =>
    template.body.blocks('instance_requirements').length > 0 ? UNSEEN : launchArgument(template, 'instance_type'),
  );
}

/** Like `isFilled`, for an image, a version or a name. */
export function isGiven(value: Value | undefined): boolean {
  const cause = value?.kind === 'unknown' ? value.cause : undefined;
  return isFilled(value) || (cause?.kind === 'resource' && givesImageOrVersion(cause.address.type));
}

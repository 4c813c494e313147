// Which version of its launch template a group of either kind gets.
import { argumentOrNull } from '../../instances/body-instance';
import type { ResourceInstance } from '../../instances/resource-instance';
import { casesOf } from '../../values/choice';
import { isFalse, type Settled } from '../../values/value';
import { TEMPLATE_VERSION, templateBlocksOf, templateNamedBy, templateReferenceOf } from './launch-template';
import { aliasIn, defaultIsLatest, resolvesAlias } from './template-version';

/** `latest` is the template as it is written, `pinned` a version that no edit of it moves, `other` anything else. */
export type Following = 'latest' | 'pinned' | 'other';

/** Which version of its template a group asks for, in each way that it may have one. */
export function followingOf(group: ResourceInstance): Following[] {
  return templateBlocksOf(group.body).flatMap((block) =>
    casesOf([block.presence, ...templateReferenceOf(block), argumentOrNull(block.body, 'version')]).flatMap(
      ({ values }): Following | [] => {
        const [present, id, name, tried] = values as [Settled, Settled, Settled, Settled];
        if (isFalse(present)) return [];
        const template = templateNamedBy(group, id, name)?.instance;
        if (!template) return 'other';
        const asksFor = (alias: '$Latest' | '$Default'): boolean =>
          aliasIn(tried) === alias || resolvesAlias(group, { id, name, tried }, alias);
        if (asksFor('$Latest')) return 'latest';
        const moves = defaultIsLatest(template);
        if (asksFor('$Default')) return moves === undefined ? 'other' : moves ? 'latest' : 'pinned';
        return tried.kind === 'number' || tried.kind === 'string' ? 'pinned' : 'other';
      },
    ),
  );
}

/** Whether the text of its template, if it has one, is what the group gets. */
export function getsTemplateAsWritten(group: ResourceInstance): boolean {
  return followingOf(group).every((each) => each === 'latest');
}

/** Whether a live group stays on its version whatever it asks for. A new one still gets what is written. */
export function ignoresVersion(group: ResourceInstance): boolean {
  return group.lifecycle.ignores(TEMPLATE_VERSION) && followingOf(group).length > 0;
}

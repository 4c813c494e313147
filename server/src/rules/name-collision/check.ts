import { editedDifferences, isStanding } from '../../plan/change';
import type { PlannedChange } from '../../pools/comparison';
import { sourcesOf } from '../../values/unknown';
import type { Settled, Value } from '../../values/value';
import { evidenceFor } from '../../pools/evidence';
import type { NodeGroup } from '../../pools/node-group';
import { headerOf, placeOf, usersAncestry, type Remark } from '../../instances/places';
import type { GraphResource } from '../../project/dependencies';
import { isUsersFile } from '../../project/loader';
import type { Place } from '../../terraform/problem';
import { clusterNamesOf, isImpure, NAME, placeOfName } from '../common/names/naming';
import { nameFixes } from '../common/names/prefix-fix';
import type { Occurrence, Rule } from '../rule';
import { wayToGroup } from '../common/blame';
import { isBlank, isFilled } from '../common/values';
import { listed, subjectDoes } from '../common/wording';

export const nameCollision: Rule<NodeGroup> = {
  id: 'name-collision',
  summary: 'A fixed name with create_before_destroy makes every replacement fail with a 409.',

  *check({ configuration, comparison }) {
    // A replacement that every plan shows is not the edit's doing, and has a rule of its own.
    const colliding = comparison?.changes.filter(
      (change) => change.createsFirst && change.keepsName && !isStanding(change),
    );
    const replacements = new Map(colliding?.map((change) => [change.group, change]));
    for (const group of configuration.groups) {
      const occurrence = examine(group, replacements.get(group));
      if (occurrence) yield occurrence;
    }
  },

  fixes(occurrences, context) {
    return nameFixes(
      this.id,
      occurrences.map(({ detail }) => detail),
      context,
    );
  },
};

/** A name with a part that another resource computes is made to change; random-name looks into that. */
function isFixed(group: NodeGroup, name: Settled): boolean {
  const ofCluster = new Set(
    clusterNamesOf(group)
      .flatMap(sourcesOf)
      .map(({ term }) => term),
  );
  return sourcesOf(name).every(({ cause, term }) => {
    if (cause.kind !== 'resource' || ofCluster.has(term)) return true;
    return !/^(?:random_|time_|null_resource|terraform_data|aws_launch_template)/.test(
      group.evaluation.instances.get(cause.address)?.declaration.key ?? '',
    );
  });
}

function examine(group: NodeGroup, replacement: PlannedChange | undefined): Occurrence<NodeGroup> | undefined {
  const written = group.argument(NAME);
  if (!written || isBlank(written)) return undefined;
  const giver = group.createsFirstBecauseOf;
  const collides = (name: Settled | undefined): boolean =>
    name !== undefined &&
    name.kind !== 'failure' &&
    !isBlank(name) &&
    !isImpure(name) &&
    (replacement !== undefined || isFixed(group, name));
  const evidence = giver && evidenceFor(group, [written], ([name]) => collides(name));
  const [name] = evidence?.values ?? [];
  if (!evidence || !name) return undefined;

  const certain = replacement ? replacement.doubt === undefined : evidence.certain && isFilled(name);
  const at = switchOf(group, name) ?? placeOfName(group, NAME, name);
  const inherited = giver.declaration === group.resource.declaration ? '' : `, inherited from ${giver.address},`;
  const cause = `create_before_destroy${inherited} makes the new group while the old one still has the name.`;
  const edits = listed(
    (replacement ? editedDifferences(replacement) : [])
      .filter(({ effect }) => effect === 'replace')
      .map(({ argument }) => argument),
  );
  return {
    about: group,
    at,
    severity: replacement ? (certain ? 'error' : 'warning') : 'info',
    certain,
    message: (subject) =>
      replacement
        ? `This apply ${certain ? 'fails' : 'may fail'} with a 409: ${edits ? `the change to ${edits}` : 'this edit'} replaces ${subject.names}, and ${cause}`
        : `${subjectDoes(subject, certain, 'fail')} with a 409 on any replacement that keeps the name: ${cause}`,
    related: wayToGroup(group, at, name, remarksOn(giver)),
    detail: group,
  };
}

/** In a module that makes a prefix by default, the input that turns that off is what to change. */
function switchOf(group: NodeGroup, name: Value): Place | undefined {
  const step = (group.entry ? usersAncestry(name) : []).find(({ site: { node, context } }) => {
    const key = node.kind === 'attribute' ? node.name : node.kind === 'object-item' ? node.key : undefined;
    return key && /^"?use_name_prefix"?$/.test(context.file.text.slice(key.start, key.end));
  });
  return step && placeOf(step.site);
}

function remarksOn({ declaration }: GraphResource): Remark[] {
  const setting = declaration.lifecycle.attributes.get('create_before_destroy');
  const place = setting ? { file: setting.file, span: setting.node } : headerOf(declaration);
  return isUsersFile(place.file) ? [{ ...place, message: 'create_before_destroy is set here.' }] : [];
}

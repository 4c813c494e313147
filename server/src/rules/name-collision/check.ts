import { headerOf, placeOf, usersAncestry, type Remark } from '../../instances/places';
import { isStanding, replacingPaths } from '../../plan/change';
import type { PlannedChange } from '../../pools/comparison';
import { evidenceFor } from '../../pools/evidence';
import { meetsSuccessor, takenName } from '../../pools/failure';
import { NAME_ARGUMENT } from '../../pools/managed/kind';
import type { NodeGroup } from '../../pools/node-group';
import { LAUNCH_TEMPLATE_TYPE } from '../../pools/templates/launch-template';
import { isLogical } from '../../providers/inert';
import { offered } from '../../rewrite/fix';
import { isEntry, nameOfHolder } from '../../syntax/key-paths';
import type { Place } from '../../terraform/problem';
import { listed } from '../../text/words';
import { isBlank, isFilled } from '../../values/blanks';
import type { Settled, Value } from '../../values/value';
import { wayToGroup, whereSet } from '../common/finding-places';
import { modulePrefixFix } from '../common/known-modules/names';
import { inAnyModule } from '../common/known-modules/traits';
import { isSteady, ownSourcesIn } from '../common/names/naming';
import { prefixFix } from '../common/names/prefix-fix';
import { subjectDoes } from '../common/wording';
import type { Occurrence, Rule } from '../rule';

export const nameCollision: Rule<NodeGroup> = {
  id: 'name-collision',
  summary: 'A fixed name with create_before_destroy makes every replacement fail with a 409.',
  explains: ['name-taken'],

  *check({ configuration, comparison }) {
    // A replacement that every plan shows is not the edit's doing, and has a rule of its own.
    const colliding = comparison?.changes.filter((change) => takenName(change) && !isStanding(change));
    const replacements = new Map(colliding?.map((change) => [change.address.text, change]));
    for (const group of configuration.managedGroups) {
      const replacement = replacements.get(group.address.text);
      if (replacement) yield examine(group, replacement);
      else if (!group.checks.has(withoutEdit)) yield group.checks.run(withoutEdit)[0];
    }
  },

  fixes(occurrences, context) {
    const groups = occurrences.map(({ detail }) => detail);
    const [first] = groups;
    return offered(first && !first.entry ? prefixFix(first, context) : modulePrefixFix(groups, context));
  },
};

function withoutEdit(group: NodeGroup): Occurrence<NodeGroup>[] {
  return [examine(group, undefined) ?? []].flat();
}

/** A name with a random part or a template's version is made to change, so only an edit can show that it does not. */
function isFixed(group: NodeGroup, name: Settled): boolean {
  return ownSourcesIn(group, name).every(
    ({ declaration: { mode, type } }) => mode === 'data' || !(isLogical(type) || type === LAUNCH_TEMPLATE_TYPE),
  );
}

function examine(group: NodeGroup, replacement: PlannedChange | undefined): Occurrence<NodeGroup> | undefined {
  const written = group.argument(NAME_ARGUMENT);
  if (!written || isBlank(written)) return undefined;
  const isTaken = (name: Settled | undefined): boolean =>
    name !== undefined &&
    name.kind !== 'failure' &&
    isSteady(name) &&
    (replacement !== undefined || isFixed(group, name));
  const evidence =
    replacement || meetsSuccessor(group.resource)
      ? evidenceFor(group.resource, [written], ([name]) => isTaken(name))
      : undefined;
  const [name] = evidence?.values ?? [];
  if (!evidence || !name) return undefined;

  const certain = replacement ? takenName(replacement)?.certain === true : evidence.certain && isFilled(name);
  const at = switchOf(group, name) ?? whereSet(group, NAME_ARGUMENT, name);
  const { words, remark } = orderingOf(group);
  const cause = `${words} makes the new group while the old one still has the name.`;
  const edits = listed(replacement ? replacingPaths(replacement).map(({ dotted }) => dotted) : []);
  return {
    about: group,
    at,
    severity: replacement ? (certain ? 'error' : 'warning') : 'info',
    certain,
    doubt: evidence.doubt,
    message: (subject) =>
      replacement
        ? `This apply ${certain ? 'fails' : 'may fail'} with a 409: ${edits ? `the change to ${edits}` : 'this edit'} replaces ${subject.names}, and ${cause}`
        : `${subjectDoes(subject, certain, 'fail')} with a 409 on any replacement that keeps the name: ${cause}`,
    related: wayToGroup(group, at, name, [remark]),
    detail: group,
  };
}

/** In a module that makes a prefix by default, the input that turns that off is what to change. */
function switchOf(group: NodeGroup, name: Value): Place | undefined {
  const switches = inAnyModule(group, 'prefixSwitch');
  const step = (group.entry ? usersAncestry(name) : []).find(
    ({ site: { node, file } }) => isEntry(node) && switches.includes(nameOfHolder(file, node)),
  );
  return step && placeOf(step.site);
}

/** The setting that makes a group's successor come first. */
function orderingOf({ resource }: NodeGroup): { words: string; remark: Remark } {
  const giver = resource.createsFirstBecauseOf;
  const { declaration } = giver ?? resource;
  const [name, said] = giver ? ['create_before_destroy', 'create_before_destroy'] : ['destroy', 'destroy = false'];
  const setting = declaration.lifecycle.attributes.get(name);
  const place = setting ? { file: setting.file, span: setting.node } : headerOf(declaration);
  const inherited = giver && declaration !== resource.declaration ? `, inherited from ${giver.address},` : '';
  return { words: said + inherited, remark: { ...place, message: `${said} is set here.` } };
}

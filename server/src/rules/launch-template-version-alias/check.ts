import { argumentOrNull } from '../../instances/body-instance';
import { headerOf, originOf, usersPath } from '../../instances/places';
import { type Certainty } from '../../pools/evidence';
import type { NodeGroup } from '../../pools/node-group';
import { templateReferenceOf } from '../../pools/templates/launch-template';
import { aliasOf } from '../../pools/templates/template-version';
import { isLiteral } from '../../rewrite/hcl-text';
import type { Place } from '../../terraform/problem';
import { branchesOf } from '../../values/choice';
import { isSensitive } from '../../values/provenance';
import type { Value } from '../../values/value';
import { wayToGroup, whereWritten } from '../common/finding-places';
import { versionArgumentOf, type AliasUse } from '../common/templates/attachments';
import { being, subjectDoes, usersNameOf } from '../common/wording';
import { inEachGroup, type Occurrence, type Rule } from '../rule';
import { aliasFixes } from './fixes';
import { moduleVersionFixes } from './module-fixes';

export const launchTemplateVersionAlias: Rule<AliasUse> = {
  id: 'launch-template-version-alias',
  summary: 'A launch template version of $Latest or $Default shows a diff on every plan.',
  explains: ['standing'],

  check: ({ configuration }) => inEachGroup(configuration.managedGroups, occurrencesIn),

  fixes(occurrences, context) {
    const uses = occurrences.map(({ detail }) => detail);
    const own = aliasFixes(uses, context);
    const groups = uses.map(({ group }) => group);
    if (!groups.every(({ entry }) => entry)) return own;
    const known = moduleVersionFixes(groups, context);
    return [...own.filter((fix) => !(fix.question && known.some(({ question }) => question))), ...known];
  },
};

function* occurrencesIn(group: NodeGroup): Generator<Occurrence<AliasUse>> {
  for (const { block, evidence } of group.drifts.filter(({ kind }) => kind === 'version-alias')) {
    const [value] = evidence.values;
    const alias = aliasOf(value);
    if (block && value && alias) yield describe({ group, block, alias, value }, evidence);
  }
}

function describe(use: AliasUse, { certain, doubt }: Certainty): Occurrence<AliasUse> {
  const { group, block, alias, value } = use;
  const version = argumentOrNull(block.body, 'version');
  const call = group.entry && usersPath(value).length === 0 ? group.declaredAt : callThatFallsBack(use);
  const at = call ?? whereWritten(group, value);
  const name = usersNameOf(value) ?? 'the launch template version';
  const cause = call
    ? `with no launch template version given, the module falls back to "${alias}"`
    : `${name} ${being(isSensitive(value) ? 'an alias' : `"${alias}"`, value, version)}`;
  return {
    about: group,
    at,
    severity: 'warning',
    certain,
    doubt,
    message: (subject) =>
      `${subjectDoes(subject, certain, 'show')} a diff on every plan: ${cause}, and EKS reports a number.`,
    related: wayToGroup(group, at, value),
    detail: use,
  };
}

/** The call that gives a local module a template but no version, where the module would take one. */
function callThatFallsBack(use: AliasUse): Place | undefined {
  const { group, block, value } = use;
  const { module } = group;
  const written = versionArgumentOf(use)?.node.value;
  if (!module.call || group.entry || !written || isLiteral(written)) return undefined;
  const isModulesOwn = (each: Value): boolean => module.address.equals(originOf(each)?.module);
  const isGiven = templateReferenceOf(block)
    .flatMap(branchesOf)
    .some((each) => each.kind !== 'null' && !isModulesOwn(each));
  return isModulesOwn(value) && isGiven ? headerOf(module.call.declaration) : undefined;
}

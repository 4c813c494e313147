import { assumeAll, type Guard } from '../../values/choice';
import { isSensitive } from '../../values/provenance';
import { pathOf } from '../../values/trace';
import { sourcesOf } from '../../values/unknown';
import { isMapping, type Value } from '../../values/value';
import { unwrap } from '../../rewrite/hcl-text';
import { evidenceFor, isTrue } from '../../pools/evidence';
import type { NodeGroup } from '../../pools/node-group';
import { headerOf, usersPath } from '../../instances/places';
import type { BlockInstance } from '../../instances/body-instance';
import type { Place } from '../../terraform/problem';
import { knownModuleFixes } from '../common/known-modules';
import type { Occurrence, Rule } from '../rule';
import { wayToGroup, whereWritten } from '../common/blame';
import { templateReferenceOf } from '../common/templates';
import { argumentOrNull, branchesOf, isBlank, originOf } from '../common/values';
import { isOrCanBe, subjectDoes, usersNameOf } from '../common/wording';
import { ALIASES, attachmentsOf, isAlias, type Alias, type AliasUse, type Attachment } from './alias';
import { aliasFixes } from './fixes';

export const launchTemplateVersionAlias: Rule<AliasUse> = {
  id: 'launch-template-version-alias',
  summary: 'A launch template version of $Latest or $Default shows a diff on every plan.',

  *check({ configuration }) {
    for (const group of configuration.groups) {
      if (group.lifecycle.ignores('launch_template.version') || group.lifecycle.damaged) continue;
      for (const attachment of attachmentsOf(group)) {
        for (const alias of Object.keys(ALIASES) as Alias[]) {
          const occurrence = examine(attachment, alias);
          if (occurrence) yield occurrence;
        }
      }
    }
  },

  fixes(occurrences, context) {
    const uses = occurrences.map(({ detail }) => detail);
    const own = aliasFixes(uses, context);
    if (!uses.every(({ group }) => group.entry)) return own;
    const known = knownModuleFixes(
      this.id,
      uses.map(({ group }) => group),
      context,
    );
    const all = [...own.filter((fix) => !(fix.question && known.some(({ question }) => question))), ...known];
    return all.sort((a, b) => Number(a.safety === 'manual') - Number(b.safety === 'manual'));
  },
};

function examine({ group, block }: Attachment, alias: Alias): Occurrence<AliasUse> | undefined {
  const version = block.body.argument('version');
  if (!version || !branchesOf(version).some((each) => isAlias(each, alias))) return undefined;
  // A block that names no template is refused at create, so there is never a group to show a diff.
  const namesNothing = templateReferenceOf(block).flatMap(branchesOf).every(isBlank) && !block.body.contents.damaged;
  if (namesNothing) return undefined;
  const evidence = evidenceFor(
    group,
    [block.presence, version],
    ([present, each]) => isTrue(present) && isAlias(each, alias),
  );
  const value = evidence?.values[1];
  if (!evidence || !value || isRuledOutRelease(group, block, evidence.guard)) return undefined;

  const use = { group, block, alias, value };
  const { certain } = evidence;
  const call = group.entry && usersPath(value).length === 0 ? group.declaredAt : callThatFallsBack(use);
  const at = call ?? whereWritten(group, value);
  const cause = call
    ? `with no launch template version given, the module falls back to "${alias}"`
    : `${sourceOf(value, version)} ${isSensitive(value) ? 'an alias' : `"${alias}"`}`;
  return {
    about: group,
    at,
    severity: 'warning',
    certain,
    message: (subject) =>
      `${subjectDoes(subject, certain, 'show')} a diff on every plan: ${cause}, and EKS reports a number.`,
    related: wayToGroup(group, at, value),
    detail: use,
  };
}

/**
 * Early v18 releases pass over a default `launch_template_name = ""` and attach a template named like the group.
 * Nobody made one, so a configuration that also allows later releases is not running on those.
 */
function isRuledOutRelease(group: NodeGroup, block: BlockInstance, guard: Guard): boolean {
  const restsOnRelease = guard.some(({ test }) =>
    sourcesOf(test.question).some(({ cause }) => cause.kind === 'release'),
  );
  const name = assumeAll(argumentOrNull(block.body, 'name'), guard);
  const isGiven =
    group.entry?.value && isMapping(group.entry.value) && group.entry.value.entries.has('launch_template_name');
  return restsOnRelease && !isGiven && name.kind === 'string' && name.value === group.entry?.key;
}

function sourceOf(value: Value, version: Value): string {
  const name = usersNameOf(value) ?? 'the launch template version';
  if (pathOf(value.trace).some(({ step }) => step === 'default')) return `${name} defaults to`;
  return `${name} ${isOrCanBe(version)}`;
}

/** The call that gives a local module a template but no version, where the module would take one. */
function callThatFallsBack({ group, block, value }: AliasUse): Place | undefined {
  const { module } = group;
  const written = block.body.contents.attributes.get('version')?.node.value;
  if (!module.call || group.entry || !written || unwrap(written).kind === 'literal') return undefined;
  const isModulesOwn = (each: Value): boolean => originOf(each)?.context.scope === module;
  const isGiven = templateReferenceOf(block)
    .flatMap(branchesOf)
    .some((each) => each.kind !== 'null' && !isModulesOwn(each));
  return isModulesOwn(value) && isGiven ? headerOf(module.call.declaration) : undefined;
}

import { headerOf, placeOf, usersAncestry } from '../../instances/places';
import type { ResourceInstance } from '../../instances/resource-instance';
import { evidenceFor } from '../../pools/evidence';
import { meetsSuccessor } from '../../pools/failure';
import { NAME_ARGUMENT, PREFIX_ARGUMENT } from '../../pools/managed/kind';
import type { NodeGroup } from '../../pools/node-group';
import { isRandom } from '../../providers/type-names';
import { offered } from '../../rewrite/fix';
import { isUsersFile, type Place } from '../../terraform/problem';
import { listed } from '../../text/words';
import type { Value } from '../../values/value';
import { referredToBy } from '../common/expression-text';
import { wayToGroup, whereSet } from '../common/finding-places';
import { inAnyModule } from '../common/known-modules/traits';
import { reviewKeepers, type KeeperReview } from '../common/names/keepers';
import { ownRandomsIn } from '../common/names/naming';
import { prefixFix } from '../common/names/prefix-fix';
import { isHalfTyped } from '../common/sharing';
import { nameOfResource, subjectDoes, subjectIs } from '../common/wording';
import { inEachGroup, type Occurrence, type Rule, type Subject } from '../rule';

export const randomName: Rule<NodeGroup> = {
  id: 'random-name',
  summary: "The group's name comes from a random resource, whose keepers must track everything that replaces it.",
  explains: ['name-taken', 'new-random'],

  check: ({ configuration }) => inEachGroup(configuration.managedGroups, occurrencesIn),

  fixes: ([first], context) => (first && !first.detail.entry ? offered(prefixFix(first.detail, context)) : []),
};

function* occurrencesIn(group: NodeGroup): Generator<Occurrence<NodeGroup>> {
  const occurrence = group.lifecycle.damaged
    ? undefined
    : (examine(group, NAME_ARGUMENT) ?? examine(group, PREFIX_ARGUMENT));
  if (occurrence) yield occurrence;
}

/** Other modules' random names are their authors' design, in the user's copy of a known one too. */
function isReported(group: NodeGroup, { declaration: { key, file }, module }: ResourceInstance): boolean {
  const isSound = inAnyModule(group, 'soundRandomName').some(
    ({ resource, variable }) => key === resource && module.variableDeclared(variable),
  );
  return (isUsersFile(file) && !isSound) || inAnyModule(group, 'faultyRandomName').includes(key);
}

function examine(group: NodeGroup, argument: string): Occurrence<NodeGroup> | undefined {
  // An ignored name replaces nothing, but a replacement still creates the new group under it.
  const isIgnored = group.lifecycle.ignores(argument);
  const written =
    isIgnored && !(argument === NAME_ARGUMENT && group.resource.createsFirst) ? undefined : group.argument(argument);
  const randomsIn = (name: Value | undefined): ResourceInstance[] => (name ? ownRandomsIn(group, name) : []);
  if (!written || !randomsIn(written).some((each) => isReported(group, each))) return undefined;
  const evidence = evidenceFor(group.resource, [written], ([name]) => randomsIn(name).length > 0);
  const [name] = evidence?.values ?? [];
  const randoms = randomsIn(name).filter((each) => isReported(group, each));
  const [random] = randoms;
  if (!evidence || !name || !random) return undefined;

  const whole = randoms.some(({ declaration }) => isHalfTyped(declaration)) ? undefined : reviewKeepers(group, randoms);
  const review = whole && isIgnored ? { ...whole, harmless: [], deferred: [] } : whole;
  const isFaulty =
    review !== undefined && [review.missing, review.harmless, review.deferred].some((list) => list.length > 0);
  if (isIgnored && !isFaulty) return undefined;
  const isUsers = isUsersFile(random.declaration.file);
  const at = group.entry ? (isUsers && referenceIn(name)) || group.declaredAt : whereSet(group, argument, name);
  const remarks = randoms.map(({ declaration }) => ({
    ...headerOf(declaration),
    message: 'The random part and its keepers are here.',
  }));
  const source = nameOfResource(random);
  return {
    about: group,
    at,
    severity: isFaulty ? 'warning' : 'info',
    certain: evidence.certain,
    doubt: evidence.doubt,
    message: (subject) => wording(subject, evidence.certain, group, argument, source, isFaulty ? review : undefined),
    related: wayToGroup(group, at, name, remarks),
    detail: group,
  };
}

/** Where the user's text refers to a random resource. A module may build its name or prefix around that. */
function referenceIn(name: Value): Place | undefined {
  const step = usersAncestry(name).find(
    ({ site }) => site.node.kind === 'member' && referredToBy(site.node).some(isRandom),
  );
  return step && placeOf(step.site);
}

function wording(
  subject: Subject,
  certain: boolean,
  group: NodeGroup,
  argument: string,
  source: string,
  faults: KeeperReview | undefined,
): string {
  const origin = `the ${argument === NAME_ARGUMENT ? 'name' : 'prefix'} comes from ${source}`;
  if (faults && faults.deferred.length > 0) {
    return `${subjectIs(subject, false)} replaced by an unrelated change: ${origin}, whose keepers read ${listed([...new Set(faults.deferred)])}, which can be deferred to apply time.`;
  }
  if (faults && faults.harmless.length > 0) {
    return `${subjectIs(subject, certain)} replaced when ${listed(faults.harmless)} would only update: ${origin}, whose keepers hold more than what replaces a group.`;
  }
  if (faults && argument === NAME_ARGUMENT) {
    const outcome = meetsSuccessor(group.resource)
      ? `${subjectDoes(subject, certain, 'fail')} with a 409`
      : group.lifecycle.preventDestroy
        ? `${subjectDoes(subject, certain, 'run')} into prevent_destroy`
        : `${subjectIs(subject, certain)} replaced under the same name, old nodes first,`;
    return `${outcome} on a change to ${listed(faults.missing)}: ${origin}, whose keepers leave ${faults.missing.length > 1 ? 'those' : 'that'} out.`;
  }
  const rest = faults
    ? `whose keepers miss ${listed(faults.missing)}`
    : 'whose keepers have to list everything that replaces a group';
  return `${subjectIs(subject, certain)} replaced whenever a keeper changes: ${origin}, ${rest}. A plain prefix needs no keepers.`;
}

// The one trap and the one way around that a hover has room for. `steadyplan explain` has all of an argument's advice.
import { causesUpstream } from '../../plan/change';
import { certainly, NO_CHANGE } from '../../plan/verdict';
import { asPlanned } from '../../pools/comparison';
import { planFailureOf, sentenceOn, takenName } from '../../pools/failure';
import { asksByAlias, DESIRED_SIZE, SSH_KEY } from '../../pools/managed/drifts';
import { MANAGED_GROUP } from '../../pools/managed/kind';
import { barredByTemplate } from '../../pools/managed/refusals/beside-template';
import { leavesPlace } from '../../pools/naming';
import type { NodeGroup } from '../../pools/node-group';
import { mayHaveTemplate } from '../../pools/templates/attachment';
import { KEEPS_ARCHITECTURE, NODE_GROUP_ARGUMENTS } from '../../providers/eks-node-group';
import { nameCuresOf } from '../../rules/common/known-modules/names';
import { traitsOf } from '../../rules/common/known-modules/traits';
import { capitalised, listed } from '../../text/words';
import { isAlwaysBlank, isFilled } from '../../values/blanks';
import { branchesOf } from '../../values/choice';
import { isLookedUp, sourcesOf } from '../../values/unknown';
import { isWhollyKnown, UNSET } from '../../values/value';
import { firstSentenceOf, sentence } from './markdown';
import type { GroupOutcome } from './outcomes';

/** `isHovered`: the pointer is on the argument itself, and not on a value that becomes it. */
type Test = (group: NodeGroup, isHovered?: boolean) => boolean;

const always: Test = () => true;
const isOwn: Test = ({ entry }) => entry === undefined;
const isItself: Test = (_, isHovered) => isHovered === true;
const hasPlainAccess: Test = (group) =>
  isOwn(group) && group.blocks('remote_access').some(({ forEach }) => forEach === undefined);
const mayLackKey: Test = (group) =>
  hasPlainAccess(group) && group.blocks('remote_access').some(({ body }) => !isFilled(body.argument(SSH_KEY)));
const hasTemplate: Test = (group) => mayHaveTemplate(group.resource);
const ignoresSize: Test = ({ lifecycle }) => lifecycle.ignores(DESIRED_SIZE);

function isRemovable(argument: string): Test {
  return (group, isHovered) => isItself(group, isHovered) && !isAlwaysBlank(group.argument(argument));
}

const looksUpRelease: Test = (group) =>
  isOwn(group) && sourcesOf(group.argument('release_version') ?? UNSET).some(isLookedUp);
const computesVersion: Test = (group) => isOwn(group) && !branchesOf(group.argument('version')).every(isWhollyKnown);

/** Which groups the first sentence of an argument's trap and way around holds for. Those of a module have other names. */
const HOLDS_FOR: Readonly<Record<string, readonly [trap?: Test | undefined, wayAround?: Test]>> = {
  ami_type: [isRemovable('ami_type')],
  capacity_type: [isRemovable('capacity_type')],
  disk_size: [isRemovable('disk_size')],
  force_update_version: [always],
  instance_types: [always],
  launch_template: [isItself],
  'launch_template.id': [always, isOwn],
  'launch_template.name': [always, isOwn],
  'launch_template.version': [({ resource }) => asksByAlias(resource), isOwn],
  node_group_name: [undefined, isOwn],
  node_group_name_prefix: [undefined, isOwn],
  node_role_arn: [always, always],
  release_version: [looksUpRelease, looksUpRelease],
  remote_access: [hasPlainAccess, mayLackKey],
  'remote_access.ec2_ssh_key': [hasPlainAccess],
  'remote_access.source_security_group_ids': [always],
  'scaling_config.desired_size': [isOwn, isOwn],
  'scaling_config.min_size': [ignoresSize, ignoresSize],
  subnet_ids: [always, always],
  version: [computesVersion, computesVersion],
};

/** What takes the place of an argument on a launch template of the user's own. */
const ON_TEMPLATE: Readonly<Record<string, readonly string[]>> = {
  disk_size: ['block_device_mappings'],
  instance_types: ['instance_type'],
  'remote_access.ec2_ssh_key': ['key_name'],
};

const BESIDE = 'the new group beside the old one';

/** Each is given only if it holds for all the groups. `argument` is the one that the edited value becomes. */
export function adviceOn(
  outcomes: readonly GroupOutcome[],
  argument: string | undefined,
  isHovered: boolean,
): string[] {
  const shared = (label: string, textFor: (outcome: GroupOutcome) => string | undefined): string | [] => {
    const texts = new Set(outcomes.map(textFor));
    const [text] = texts;
    return text !== undefined && texts.size === 1 ? `**${label}:** ${sentence(text)}` : [];
  };
  const isAdvised = ({ group, effect }: GroupOutcome): boolean => group.kind === MANAGED_GROUP && effect !== 'ignored';
  const about = outcomes.every(isAdvised) ? argument : undefined;
  const [trap] = [
    shared('Trap', planStopped),
    shared('Trap', nameTaken),
    shared('Trap', ({ group }) => about && ofArgument(group, about, 'trap', isHovered)),
    shared('Trap', typeOnTemplate),
  ].flat();
  const [wayAround] = [
    shared('Way around', (outcome) => about && wayAroundFor(outcome, about)),
    shared('Way around', (outcome) => about && besideFor(outcome)),
  ].flat();
  return [trap, wayAround].filter((text) => text !== undefined);
}

function ofArgument(
  group: NodeGroup,
  argument: string,
  kind: 'trap' | 'wayAround',
  isHovered = false,
): string | undefined {
  const holds = HOLDS_FOR[argument]?.[kind === 'trap' ? 0 : 1];
  return holds?.(group, isHovered) ? firstSentenceOf(NODE_GROUP_ARGUMENTS.get(argument)?.[kind]) : undefined;
}

function planStopped({ group, effect, certain, plan }: GroupOutcome): string | undefined {
  const gone = { address: group.address, verdict: certainly('destroy'), after: undefined };
  const change = plan?.change ?? (effect === 'destroy' ? gone : undefined);
  if (!change) return undefined;
  // A replacement that every plan shows is not this edit's doing.
  const verdict = effect === 'replace' || effect === 'destroy' ? change.verdict : NO_CHANGE;
  const failure = planFailureOf({ ...change, verdict, planner: plan?.planner ?? group.planner() });
  return failure && sentenceOn({ ...failure, certain: failure.certain && certain });
}

function nameTaken({ group, plan, effect }: GroupOutcome): string | undefined {
  if (!plan || effect !== 'replace') return undefined;
  const taken = takenName(asPlanned(plan.planner, plan.change, group));
  if (!taken) return undefined;
  const [cure] = nameCuresOf(group);
  const advice = cure ? ` ${cure.replaces ? `Use ${cure.input}` : `Set ${cure.input} to true`}.` : '';
  return `${capitalised(taken.message)}.${advice}`;
}

function typeOnTemplate({ group, effect, differences }: GroupOutcome): string | undefined {
  const [cause, another] = differences.flatMap(causesUpstream);
  const isType = !another && cause?.path.dotted === 'instance_type';
  return isType && effect === 'roll' && group.kind === MANAGED_GROUP ? KEEPS_ARCHITECTURE : undefined;
}

function wayAroundFor(outcome: GroupOutcome, argument: string): string | undefined {
  const { group, effect } = outcome;
  const inputs = (group.entry ? traitsOf(group).templateInputs : ON_TEMPLATE)?.[argument];
  // A group that has a template cannot be moved over in place: EKS refuses the setting on both.
  if (!inputs || effect !== 'replace' || hasTemplate(group)) return ofArgument(group, argument, 'wayAround');
  const what = argument === 'instance_types' ? 'a single type' : 'it';
  const spares = sparesOf(group).filter((name) => !argument.startsWith(name));
  const also = spares.length > 0 ? `, along with ${listed(spares)}` : '';
  return (
    `Add ${BESIDE}. Or set ${what} on a launch template (${inputs.join(', ')})${also}. ` +
    'Attaching one replaces the group once; later changes roll the nodes instead.'
  );
}

/** What cannot stay beside a template. A module that takes the key by itself moves both of its own accord. */
function sparesOf(group: NodeGroup): string[] {
  return group.entry && !traitsOf(group).accessInput ? [] : barredByTemplate(group);
}

function besideFor({ effect, differences }: GroupOutcome): string | undefined {
  if (effect !== 'replace' || leavesPlace(differences)) return undefined;
  return `Add ${BESIDE}, then drain and remove the old one.`;
}

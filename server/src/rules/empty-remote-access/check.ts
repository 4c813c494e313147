import { boundValue } from '../../expressions/context';
import type { BlockInstance } from '../../instances/body-instance';
import { headerOf, placeOf, usersPath } from '../../instances/places';
import { asPlanned } from '../../pools/comparison';
import type { Evidence } from '../../pools/evidence';
import { planFailureOf, takenName } from '../../pools/failure';
import { SECURITY_GROUPS, SSH_KEY } from '../../pools/managed/drifts';
import { MANAGED_GROUP } from '../../pools/managed/kind';
import type { NodeGroup } from '../../pools/node-group';
import { offered, type Fix } from '../../rewrite/fix';
import { iteratorOf } from '../../syntax/references';
import { nodesAt } from '../../syntax/walk';
import { isUsersFile, type Place } from '../../terraform/problem';
import { isMapping, type Value } from '../../values/value';
import { wayToGroup, whereWritten } from '../common/finding-places';
import { emptyAccessFix } from '../common/known-modules/remote-access';
import { deleteBlock, makeDynamic, requireKey, writtenIn } from '../common/remote-access';
import { groupsDeclaredBy } from '../common/sharing';
import { emptinessOf, subjectIs, usersNameOf } from '../common/wording';
import { inEachGroup, type FixContext, type Occurrence, type Rule } from '../rule';

interface Detail {
  readonly group: NodeGroup;
  readonly block: BlockInstance;
}

export const emptyRemoteAccess: Rule<Detail> = {
  id: 'empty-remote-access',
  summary: 'A remote_access block with no key replaces the group on every apply.',
  explains: ['standing'],

  check: ({ configuration }) => inEachGroup(configuration.managedGroups, occurrencesIn),

  fixes(occurrences, context) {
    const [first] = occurrences;
    if (!first) return [];
    const groups = occurrences.map(({ detail }) => detail.group);
    return offered(first.detail.group.entry ? emptyAccessFix(groups, context) : fixFor(first.detail, context));
  },

  refactorings(path, offset, context) {
    const [configuration] = context.configurationsUsing(path);
    const file = configuration?.evaluation.sourceFile(path);
    if (!file || !isUsersFile(file) || file.errors.length > 0) return [];
    const [resource, node] = nodesAt(file.body, offset);
    const isGroup =
      resource?.kind === 'block' &&
      resource.type.text === 'resource' &&
      resource.labels[0]?.text === MANAGED_GROUP.type;
    if (!isGroup || node?.kind !== 'block' || node.type.text !== 'remote_access') return [];
    return offered(makeDynamic({ file, node }, groupsDeclaredBy({ file, node: resource }, context), 'safe'));
  },
};

function* occurrencesIn(group: NodeGroup): Generator<Occurrence<Detail>> {
  for (const { kind, block, evidence } of group.drifts)
    if (kind === 'empty-remote-access' && block) yield describe(group, block, evidence);
}

function describe(group: NodeGroup, block: BlockInstance, { certain, doubt, values }: Evidence): Occurrence<Detail> {
  const key = values[0] as Value;
  const at = placeOfBlock(group, block, key);
  const name = usersNameOf(key) ?? (group.entry || !block.body.argument(SSH_KEY) ? undefined : SSH_KEY);
  const cause = name ? `is empty because ${name} ${emptinessOf(key, block.body.argument(SSH_KEY))}` : 'has no key';
  const [origin] = usersPath(key);
  const planner = group.planner();
  const change = asPlanned(planner, planner.changeOf(group.resource), group);
  const [taken, stopped] = [takenName(change), planFailureOf(change)];
  const failure = taken ? ` It is created first, so ${taken.message}.` : stopped ? ` But ${stopped.message}.` : '';
  return {
    about: group,
    at,
    severity: certain ? 'error' : 'warning',
    certain,
    doubt,
    message: (subject) => `${subjectIs(subject, certain)} replaced on every apply: remote_access ${cause}.${failure}`,
    related: wayToGroup(group, at, key, origin ? [{ ...placeOf(origin.site), message: 'The key is empty here.' }] : []),
    detail: { group, block },
  };
}

/** The block's header; in someone else's module, the user's value that makes the block or its key. */
function placeOfBlock(group: NodeGroup, block: BlockInstance, key: Value): Place {
  if (!group.entry) return headerOf(block.declared);
  const element = boundValue(block.body.context, iteratorOf(block.declared.node) ?? '');
  return whereWritten(group, key, element && isMapping(element) ? element.entries.get('value') : undefined);
}

function fixFor({ group, block: { declared } }: Detail, context: FixContext): Fix | undefined {
  if (writtenIn(declared.node, SSH_KEY)) return requireKey(group, declared, context, 'safe');
  return writtenIn(declared.node, SECURITY_GROUPS)
    ? deleteBlock(group, declared, 'Delete remote_access, whose security groups cannot work without a key', 'review')
    : deleteBlock(group, declared, 'Delete the empty remote_access block', 'safe');
}

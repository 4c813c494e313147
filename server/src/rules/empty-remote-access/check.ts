import { boundValue } from '../../expressions/context';
import { isMapping, type Value } from '../../values/value';
import type { Fix } from '../../rewrite/fix';
import { NODE_GROUP_TYPE } from '../../providers/eks-node-group';
import { evidenceFor, isTrue } from '../../pools/evidence';
import type { NodeGroup } from '../../pools/node-group';
import { headerOf, placeOf, usersPath } from '../../instances/places';
import { iteratorOf } from '../../syntax/references';
import { nodesAt } from '../../syntax/walk';
import type { BlockInstance } from '../../instances/body-instance';
import { isUsersFile } from '../../project/loader';
import type { Place } from '../../terraform/problem';
import { knownModuleFixes } from '../common/known-modules';
import { keepsItsName } from '../common/names/naming';
import { deleteBlock, KEY, makeDynamic, requireKey, SECURITY_GROUPS, writtenIn } from './fixes';
import type { FixContext, Occurrence, Rule } from '../rule';
import { wayToGroup, whereWritten } from '../common/blame';
import { argumentOrNull, isBlank } from '../common/values';
import { emptinessOf, subjectIs, usersNameOf } from '../common/wording';

interface Detail {
  readonly group: NodeGroup;
  readonly block: BlockInstance;
}

export const emptyRemoteAccess: Rule<Detail> = {
  id: 'empty-remote-access',
  summary: 'A remote_access block with no key replaces the group on every apply.',

  *check({ configuration }) {
    for (const group of configuration.groups) {
      if (group.lifecycle.ignores('remote_access') || group.lifecycle.damaged) continue;
      for (const block of group.blocks('remote_access')) {
        const occurrence = block.body.contents.damaged ? undefined : examine(group, block);
        if (occurrence) yield occurrence;
      }
    }
  },

  fixes(occurrences, context) {
    const [first] = occurrences;
    if (!first) return [];
    if (!first.detail.group.entry) return [fixFor(first.detail, context) ?? []].flat();
    return knownModuleFixes(
      this.id,
      occurrences.map(({ detail }) => detail.group),
      context,
    );
  },

  refactorings(path, offset, context) {
    const [configuration] = context.configurationsUsing(path);
    const files = configuration?.evaluation.tree.nodes.flatMap(({ definition }) => definition.files);
    const file = files?.find((each) => each.path === path);
    if (!file || !isUsersFile(file) || file.errors.length > 0) return [];
    const [resource, node] = nodesAt(file.body, offset);
    const isGroup =
      resource?.kind === 'block' && resource.type.text === 'resource' && resource.labels[0]?.text === NODE_GROUP_TYPE;
    return [(isGroup && node?.kind === 'block' && makeDynamic({ file, node }, 'safe')) || []].flat();
  },
};

function examine(group: NodeGroup, block: BlockInstance): Occurrence<Detail> | undefined {
  const values = [block.presence, argumentOrNull(block.body, KEY), argumentOrNull(block.body, SECURITY_GROUPS)];
  // With security groups and no key the create fails instead, which is launch-template-conflict's to report.
  const evidence =
    evidenceFor(group, values, ([present, key, sources]) => isTrue(present) && isBlank(key) && isBlank(sources)) ??
    unlessSourcesAreGiven(group, values);
  const key = evidence?.values[1];
  if (!evidence || !key) return undefined;

  const { certain } = evidence;
  const at = placeOfBlock(group, block, key);
  const name = usersNameOf(key) ?? (group.entry || !block.body.argument(KEY) ? undefined : KEY);
  const cause = name ? `is empty because ${name} ${emptinessOf(key, values[1])}` : 'has no key';
  const [origin] = usersPath(key);
  const collides = group.createsFirstBecauseOf !== undefined && keepsItsName(group);
  const failure = collides ? ' The new group comes first and has the same name, so the apply fails with a 409.' : '';
  return {
    about: group,
    at,
    severity: certain ? 'error' : 'warning',
    certain,
    message: (subject) => `${subjectIs(subject, certain)} replaced on every apply: remote_access ${cause}.${failure}`,
    related: wayToGroup(group, at, key, origin ? [{ ...placeOf(origin.site), message: 'The key is empty here.' }] : []),
    detail: { group, block },
  };
}

/** With no key, security groups that cannot be known are either empty or refused. The block is wrong either way. */
function unlessSourcesAreGiven(group: NodeGroup, values: readonly Value[]): ReturnType<typeof evidenceFor> {
  const evidence = evidenceFor(
    group,
    values,
    ([present, key, sources]) => isTrue(present) && isBlank(key) && sources?.kind === 'unknown',
  );
  return evidence && { ...evidence, certain: false };
}

/** The block's header; in someone else's module, the user's value that makes the block or its key. */
export function placeOfBlock(group: NodeGroup, block: BlockInstance, key: Value): Place {
  if (!group.entry) return headerOf(block.declared);
  const element = boundValue(block.body.context, iteratorOf(block.declared.node) ?? '');
  return whereWritten(group, key, element && isMapping(element) ? element.entries.get('value') : undefined);
}

function fixFor({ group, block: { declared } }: Detail, context: FixContext): Fix | undefined {
  if (writtenIn(declared.node, KEY)) return requireKey(group, declared, context, 'safe');
  return writtenIn(declared.node, SECURITY_GROUPS)
    ? deleteBlock(group, declared, 'Delete remote_access, whose security groups cannot work without a key', 'review')
    : deleteBlock(group, declared, 'Delete the empty remote_access block', 'safe');
}

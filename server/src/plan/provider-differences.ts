import type { ResourceInstance } from '../instances/resource-instance';
import { AttributePath } from '../terraform/attribute-path';
import { string, UNSET, type Value } from '../values/value';
import type { Difference } from './change';
import type { Planner } from './planner';
import type { StoredBody, StoredInstance } from './prior-state';
import { reason } from './reason';
import { possibly, type Verdict } from './verdict';

/** What an edit of its `provider "aws"` block does to a resource. */
export function providerDifferences(
  planner: Planner,
  { provider: earlier }: StoredInstance,
  after: ResourceInstance,
): Difference[] {
  const { mode, type } = after.declaration;
  const later = type.startsWith('aws_') && earlier ? after.provider : undefined;
  if (!earlier || !later) return [];
  const differs = (argument: string, valueIn: (body: StoredBody) => Value, verdict: Verdict): Difference[] => {
    const [was, is] = [valueIn(earlier), valueIn(later)];
    const isSupposed = planner.supposition?.kind === 'edit' && planner.supposition.reach(is);
    return planner.relate(was, is) === 'same' && !isSupposed
      ? []
      : [{ path: AttributePath.of(argument), before: was, after: is, verdict }];
  };
  const elsewhere = (setting: string): Verdict => possibly('replace', reason('provider-changes', setting));
  const hasTags =
    mode === 'managed' && planner.facts.argumentsOf(type)?.has('tags') && !after.lifecycle.ignores('tags_all');
  return [
    ...differs('region', (body) => body.argument('region') ?? UNSET, elsewhere('region')),
    ...differs('provider', (body) => accountOf(inBlock(body, 'assume_role', 'role_arn')), elsewhere('account')),
    ...(hasTags
      ? differs(
          'tags_all',
          (body) => inBlock(body, 'default_tags', 'tags'),
          possibly('update', reason('own-tags-may-win')),
        )
      : []),
  ];
}

function inBlock(body: StoredBody, type: string, argument: string): Value {
  return body.blocks(type).at(-1)?.body.argument(argument) ?? UNSET;
}

/** Another role of the same account finds the same resources. */
function accountOf(role: Value): Value {
  const account = role.kind === 'string' ? /^arn:[\w-]+:iam::(\d+):/.exec(role.value)?.[1] : undefined;
  return account === undefined ? role : string(account, role.trace);
}

// Where a configuration of the AWS provider looks for its resources.
import { eachBranch } from '../values/choice';
import { termOf } from '../values/term';
import { knownText, string, UNSET, type Value } from '../values/value';
import { argumentInBlock, argumentOrNull, type ReadableBody } from './body-instance';
import type { SelectedProvider } from './provider-selection';
import type { ResourceInstance } from './resource-instance';

export const PLACE_SETTINGS: Readonly<Record<string, (body: ReadableBody | undefined) => Value>> = {
  region: (body) => argumentOrNull(body, 'region'),
  profile: (body) => argumentOrNull(body, 'profile'),
  account: (body) => eachBranch(argumentInBlock(body, 'assume_role', 'role_arn') ?? UNSET, accountOf),
};

/** Those of some namesakes that a resource may mean. In another region or account, the same name is another thing. */
export function inReachOf(user: ResourceInstance, namesakes: readonly ResourceInstance[]): ResourceInstance[] {
  const { provider } = user;
  const near = namesakes.filter((each) => isSamePlace(each.provider, provider) && !namesOtherRegion(each, user));
  const own = near.filter((each) => each.provider.key === provider.key);
  return own.length > 0 ? own : near;
}

/** From version 6 of the provider, a resource may name a region of its own. */
function namesOtherRegion(left: ResourceInstance, right: ResourceInstance): boolean {
  const [one, other] = [left, right].map(({ body, provider }) =>
    knownText(body.argument('region') ?? provider.body?.argument('region')),
  );
  return one !== undefined && other !== undefined && one !== other;
}

function isSamePlace(left: SelectedProvider, right: SelectedProvider): boolean {
  if (left.key === right.key) return left.instance === right.instance;
  const isAlike = (read: (body: ReadableBody | undefined) => Value): boolean =>
    termOf(read(left.body)) === termOf(read(right.body));
  return left.body !== undefined && right.body !== undefined && Object.values(PLACE_SETTINGS).every(isAlike);
}

/** Another role of the same account finds the same resources. */
function accountOf(role: Value): Value {
  const account = role.kind === 'string' ? /^arn:[\w-]+:iam::(\d+):/.exec(role.value)?.[1] : undefined;
  return account === undefined ? role : string(account, role.trace);
}

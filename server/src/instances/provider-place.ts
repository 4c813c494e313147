// Where a configuration of the AWS provider looks for its resources.
import { eachBranch } from '../values/choice';
import { termOf } from '../values/term';
import type { ResourceInstance } from './resource-instance';
import { isFalse, isTrue, string, UNSET, type Value } from '../values/value';
import { argumentOrNull } from './body-instance';
import type { SelectedProvider } from './provider-selection';

/** A provider's block, as written or as a prior state has it. */
interface ProviderBody {
  argument(name: string): Value | undefined;
  blocks(type: string): readonly { readonly presence: Value; readonly body: ProviderBody }[];
}

export const PLACE_SETTINGS: Readonly<Record<string, (body: ProviderBody | undefined) => Value>> = {
  region: (body) => argumentOrNull(body, 'region'),
  profile: (body) => argumentOrNull(body, 'profile'),
  account: (body) => eachBranch(settingIn(body, 'assume_role', 'role_arn') ?? UNSET, accountOf),
};

/** Those of some namesakes that a resource may mean. In another region or account, the same name is another thing. */
export function inReachOf({ provider }: ResourceInstance, namesakes: readonly ResourceInstance[]): ResourceInstance[] {
  const near = namesakes.filter((each) => isSamePlace(each.provider, provider));
  const own = near.filter((each) => each.provider.key === provider.key);
  return own.length > 0 ? own : near;
}

function isSamePlace(left: SelectedProvider, right: SelectedProvider): boolean {
  if (left.key === right.key) return left.instance === right.instance;
  const isAlike = (read: (body: ProviderBody | undefined) => Value): boolean =>
    termOf(read(left.body)) === termOf(read(right.body));
  return left.body !== undefined && right.body !== undefined && Object.values(PLACE_SETTINGS).every(isAlike);
}

/** An argument of the last block of a type that is there, which may rest on a `dynamic`'s condition. */
export function settingIn(body: ProviderBody | undefined, type: string, name: string): Value | undefined {
  return body?.blocks(type).reduce<Value | undefined>((earlier, { presence, body: inner }) => {
    if (isTrue(presence)) return inner.argument(name);
    return eachBranch(presence, (isThere) => (isFalse(isThere) ? (earlier ?? UNSET) : argumentOrNull(inner, name)));
  }, undefined);
}

/** Another role of the same account finds the same resources. */
function accountOf(role: Value): Value {
  const account = role.kind === 'string' ? /^arn:[\w-]+:iam::(\d+):/.exec(role.value)?.[1] : undefined;
  return account === undefined ? role : string(account, role.trace);
}

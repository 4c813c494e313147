// Where a configuration of the AWS provider looks for its resources.
import { PROVIDER_ARGUMENT, SCOPE_ARGUMENTS } from '../providers/unique-names';
import { eachBranch } from '../values/choice';
import { termOf } from '../values/term';
import { knownText, string, UNSET, type Value } from '../values/value';
import { argumentInBlock, argumentOrNull, type ReadableBody } from './body-instance';
import type { ResourceInstance } from './resource-instance';

/** A setting of the provider. From its version 6, a resource may name one of its own. */
export const REGION = 'region';

/** Of the nested blocks of its configuration, those that we read. */
export function isProviderBlock(path: string): boolean {
  return ['assume_role', 'default_tags', 'ignore_tags'].includes(path);
}

export const PLACE_SETTINGS: Readonly<Record<string, (body: ReadableBody | undefined) => Value>> = {
  [REGION]: (body) => argumentOrNull(body, REGION),
  profile: (body) => argumentOrNull(body, 'profile'),
  account: (body) => eachBranch(argumentInBlock(body, 'assume_role', 'role_arn') ?? UNSET, accountOf),
};

/** The one of some namesakes that a resource must mean. In another region or account, the same name is another thing. */
export function onlyInReachOf(
  user: ResourceInstance,
  namesakes: readonly ResourceInstance[],
): ResourceInstance | undefined {
  if (namesakes.length === 0) return undefined;
  const { provider } = user;
  const near = namesakes.flatMap((instance) =>
    isSamePlace(instance, user) ? { instance, isOwn: instance.provider.key === provider.key } : [],
  );
  const own = near.filter(({ isOwn }) => isOwn);
  const [found, another] = own.length > 0 ? own : near;
  return another ? undefined : found?.instance;
}

/** What a resource's name is unique within, but for its account. */
export function scopeOf({ body, provider }: ResourceInstance): Value[] {
  return SCOPE_ARGUMENTS.flatMap((argument) => {
    if (argument === PROVIDER_ARGUMENT) return [];
    return argument === REGION ? regionOf(body.argument(REGION), provider) : argumentOrNull(body, argument);
  });
}

/** Where a resource is, given what it says of that itself. Null where neither it nor its provider's block says. */
export function regionOf(own: Value | undefined, provider: { readonly body: ReadableBody | undefined }): Value {
  return ownOrProviders(own, provider, REGION) ?? UNSET;
}

/** An argument that is left out or null has what the `provider` block gives for it, if anything. */
export function ownOrProviders(
  own: Value | undefined,
  provider: { readonly body: ReadableBody | undefined },
  argument: string,
): Value | undefined {
  return own && own.kind !== 'null' ? own : (givenByProvider(provider, argument) ?? own);
}

function isSamePlace(...both: [ResourceInstance, ResourceInstance]): boolean {
  const [left, right] = [both[0].provider, both[1].provider];
  const [one, other] = both.map(({ body, provider }) => regionOf(body.argument(REGION), provider)) as [Value, Value];
  const isSameRegion = termOf(one) === termOf(other);
  if (!isSameRegion && knownText(one) && knownText(other)) return false;
  // Under providers that agree, a region that we do not know is taken to be the other's.
  if (left.key === right.key) return left.instance === right.instance;
  const isAlike = ([name, read]: [string, (body: ReadableBody | undefined) => Value]): boolean =>
    (name === REGION && isSameRegion) || termOf(read(left.body)) === termOf(read(right.body));
  return left.body !== undefined && right.body !== undefined && Object.entries(PLACE_SETTINGS).every(isAlike);
}

/** Another role of the same account finds the same resources. */
function accountOf(role: Value): Value {
  const account = role.kind === 'string' ? /^arn:[\w-]+:iam::(\d+):/.exec(role.value)?.[1] : undefined;
  return account === undefined ? role : string(account, role.trace);
}

/** What its `provider` block gives a resource for an argument, if anything. */
export function givenByProvider(
  { body }: { readonly body: ReadableBody | undefined },
  argument: string,
): Value | undefined {
  if (argument === REGION) return body?.argument(REGION);
  return argument === 'tags_all' ? argumentInBlock(body, 'default_tags', 'tags') : undefined;
}

// When an argument that may replace does, as the provider's CustomizeDiff functions and plan modifiers have it.
import { compareReleases } from '../terraform/versions';

/** A value as text, or a list of texts: '' where it is left out and has no default, undefined where it is not known. */
export type Plain = string | readonly string[] | undefined;

export interface PlainEdit {
  readonly before: Plain;
  readonly after: Plain;
  /** A top-level argument of the same resource, in the state and in the configuration. */
  was(name: string): Plain;
  is(name: string): Plain;
}

export interface Condition {
  /** A sentence that says when. */
  readonly note: string;
  /** Undefined where the values do not tell. */
  readonly replaces?: (edit: PlainEdit) => boolean | undefined;
}

type Answer = boolean | undefined;

function matches(value: Plain, pattern: RegExp): Answer {
  return typeof value === 'string' ? pattern.test(value) : undefined;
}

const not = (answer: Answer): Answer => (answer === undefined ? undefined : !answer);
const every = (...answers: Answer[]): Answer =>
  answers.includes(false) ? false : answers.includes(undefined) ? undefined : true;
const some = (...answers: Answer[]): Answer => not(every(...answers.map(not)));

/** Versions such as "6.x" and "3.7.x.kraft" stand for several, and compare only by what comes before the x. */
function isLowerVersion(left: Plain, right: Plain): Answer {
  const [lower, higher] = [left, right].map((text) => /^\d+(?:\.\d+)*/.exec(String(text))?.[0].split('.'));
  if (!lower || !higher) return undefined;
  const length = Math.min(lower.length, higher.length);
  const order = compareReleases(lower.slice(0, length).join('.'), higher.slice(0, length).join('.'));
  return order === 0 ? undefined : order < 0;
}

function isLowerNumber(left: Plain, right: Plain): Answer {
  return Number(left) > 0 && Number(right) > 0 ? Number(left) < Number(right) : undefined;
}

const isNetworkBalancer = ({ is }: PlainEdit): Answer => matches(is('load_balancer_type'), /^network$/);

export const WITHOUT_UPGRADE_PATH: Condition = {
  note: 'It is replaced unless AWS lists the new version as a compatible upgrade.',
};

export const DOWNGRADED: Condition = {
  note: 'A lower version replaces it; a higher one is applied in place.',
  replaces: ({ before, after }) => isLowerVersion(after, before),
};

export const KAFKA_DOWNGRADED: Condition = {
  note: DOWNGRADED.note,
  // Not every release can read a version such as "3.7.x", and one that cannot plans an update.
  replaces: ({ before, after }) =>
    every(isLowerVersion(after, before), /^[\d.]+$/.test(`${before}${after}`) || undefined),
};

export const LOWERED: Condition = {
  note: 'A lower number replaces it; a higher one is applied in place.',
  replaces: ({ before, after }) => isLowerNumber(after, before),
};

export const UNLESS_REMOVED: Condition = {
  note: 'Setting or changing it replaces the table; removing it does not.',
  replaces: ({ after }) => matches(after, /./),
};

export const ON_MEMCACHED: Condition = {
  note: 'It is replaced when the engine is memcached.',
  replaces: ({ is }) => matches(is('engine'), /^memcached$/),
};

export const ON_OLD_REDIS: Condition = {
  note: 'It is replaced when the engine that runs is older than Redis 7.0.5.',
  replaces: ({ was }) => isLowerVersion(was('engine_version'), '7.0.5'),
};

export const BACK_TO_REDIS: Condition = {
  note: 'Going from Valkey to Redis replaces it; the other way is applied in place.',
  replaces: ({ before, after }) => every(matches(before, /^valkey$/i), matches(after, /^redis$/i)),
};

export const SERVERLESS_ENGINE: Condition = {
  note: 'Only a change between Redis and Valkey is made in place.',
  replaces: ({ before, after }) =>
    not(every(matches(before, /^(?:redis|valkey)$/), matches(after, /^(?:redis|valkey)$/))),
};

export const UNLESS_VALKEY_UPGRADE: Condition = {
  note: 'Only a higher version of Valkey is applied in place.',
  replaces: ({ before, after, is }) => not(every(matches(is('engine'), /^valkey$/), isLowerNumber(before, after))),
};

export function domainEncryption(versionArgument: string): Condition {
  return {
    note: 'Turning encryption off replaces it, and so does turning it on before Elasticsearch 6.7.',
    replaces: ({ after, is }) => {
      const version = is(versionArgument);
      const number = typeof version === 'string' ? version.replace(/^Elasticsearch_/, '') : undefined;
      const isOld = number?.startsWith('OpenSearch') || number === '6.7' ? false : isLowerVersion(number, '6.7');
      return some(matches(after, /^false$/), isOld);
    },
  };
}

export const LUSTRE_CAPACITY: Condition = {
  note: 'A lower capacity replaces it, and so does any change where the deployment type is SCRATCH_1.',
  replaces: ({ before, after, is }) =>
    some(isLowerNumber(after, before), matches(is('deployment_type'), /^SCRATCH_1$/)),
};

export const REPLACING_USER_DATA: Condition = {
  note: 'It is replaced when user_data_replace_on_change is true.',
  replaces: ({ is }) => matches(is('user_data_replace_on_change'), /^true$/),
};

export const BALANCER_GROUPS: Condition = {
  note: 'A network load balancer is replaced when it gains its first group or loses its last.',
  replaces: (edit) => {
    const [had, has] = [edit.before, edit.after].map((groups) => groups && groups.length > 0);
    return every(
      isNetworkBalancer(edit),
      typeof had === 'boolean' && typeof has === 'boolean' ? had !== has : undefined,
    );
  },
};

export const BALANCER_SUBNETS: Condition = {
  note: 'A network load balancer is replaced when it loses a subnet.',
  replaces: (edit) => {
    const { before, after } = edit;
    const loses = typeof before === 'object' && after ? before.some((each) => !after.includes(each)) : undefined;
    return every(isNetworkBalancer(edit), loses);
  },
};

export const BACK_TO_LOCAL_STORAGE: Condition = {
  note: 'Going to LOCAL replaces it; going to TIERED does not.',
  replaces: ({ after }) => matches(after, /^LOCAL$/),
};

export const UNLESS_AURORA: Condition = {
  note: 'It is replaced unless the engine is Aurora.',
  replaces: ({ is }) => not(matches(is('engine'), /^aurora/)),
};

export const BACK_TO_STANDARD_TIER: Condition = {
  note: 'Going from Advanced to Standard replaces it.',
  // Intelligent-Tiering is stored as one of the other two.
  replaces: ({ before, after }) =>
    every(before === 'Intelligent-Tiering' ? undefined : matches(before, /^Advanced$/), matches(after, /^Standard$/)),
};

export const ASSIGNED_IPV6: Condition = {
  note: 'It is replaced when assign_ipv6_address_on_creation was true.',
  replaces: ({ was }) => matches(was('assign_ipv6_address_on_creation'), /^true$/),
};

export const UNLESS_TO_SHARED: Condition = {
  note: 'Only the change from dedicated to default is made in place.',
  replaces: ({ before, after }) => not(every(matches(before, /^dedicated$/), matches(after, /^default$/))),
};

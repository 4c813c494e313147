import type { SelectedProvider } from '../../instances/provider-selection';
import { ALWAYS } from '../../instances/repetition';
import { computedAttribute, type ResourceInstance } from '../../instances/resource-instance';
import type { StoredBody, StoredInstance } from '../../plan/prior-state';
import { CLUSTER_TYPE } from '../../providers/eks-cluster';
import type { ProviderFacts } from '../../providers/facts';
import { isLogical } from '../../providers/inert';
import { keepsNullEntries } from '../../providers/overlay';
import { holdsSecret, isList, recordedAt } from '../../recorded/attributes';
import type { RecordedInstance } from '../../recorded/snapshot';
import { storedValueOf, typedValueOf } from '../../recorded/values';
import type { Address } from '../../terraform/address';
import { AttributePath } from '../../terraform/attribute-path';
import { META_ARGUMENTS } from '../../terraform/declarations';
import { wasIgnored } from '../../terraform/lifecycle';
import { lazy } from '../../text/caching';
import { convert } from '../../values/convert';
import { retrace } from '../../values/provenance';
import { NO_TRACE, type Trace } from '../../values/trace';
import { STRING } from '../../values/types';
import { isTrue, type Value } from '../../values/value';
import { driftsOf, POOL_TYPES } from '../kinds';
import { LAUNCH_TEMPLATE_TYPE } from '../templates/launch-template';
import { LiveBody, type StateTrust } from './body';

/** Real plans have shown how each of their arguments is stored. */
const EXACT_TYPES: readonly string[] = [...POOL_TYPES, LAUNCH_TEMPLATE_TYPE];

/** Whether a description spells a resource's argument as the real module does. Elsewhere it may have a stand-in. */
export function isDescribedTruly(type: string, argument?: string): boolean {
  if (type === CLUSTER_TYPE) return argument === undefined || ['name', 'version', 'role_arn'].includes(argument);
  return EXACT_TYPES.includes(type) && argument !== 'user_data';
}

/** An attribute's live value, unless it is secret or the state lacks it. */
export function liveValue(
  recorded: RecordedInstance | undefined,
  path: AttributePath,
  origin: Trace,
): Value | undefined {
  const live = recordedAt(recorded?.attributes, path.steps);
  if (live === undefined || holdsSecret(live)) return undefined;
  const typed = path.steps.length === 1 && typedValueOf(live, recorded?.types?.[path.top]);
  if (typed) return retrace(typed, () => origin);
  const isTexts = isList(live) && live.every((item) => typeof item === 'string');
  return isTexts
    ? convert(storedValueOf(live, origin), { kind: 'list', element: STRING })
    : storedValueOf(live, origin);
}

/** One instance of a state, beside its text in the baseline and in the present. */
export class LiveInstance implements StoredInstance {
  readonly address: Address;
  readonly isTainted: boolean;
  private readonly trust = lazy(() => this.workOutTrust());

  constructor(
    private readonly recorded: RecordedInstance,
    private readonly facts: ProviderFacts,
    private readonly hasBaseline: boolean,
    private readonly earlier: () => ResourceInstance | undefined,
    private readonly present: () => ResourceInstance | undefined,
  ) {
    this.address = recorded.address;
    this.isTainted = recorded.isTainted;
  }

  get written(): ResourceInstance | undefined {
    return this.earlier();
  }

  /** It exists, so an open condition held when it was last applied, and is taken to hold while its text stays. */
  get presence(): Value {
    const now = this.present()?.presence;
    return now && !isTrue(now) ? (this.written?.presence ?? now) : ALWAYS;
  }

  get body(): StoredBody {
    const texts = { was: this.written?.body, now: this.present()?.body };
    return new LiveBody(this.trust(), this.recorded.attributes ?? new Map(), texts);
  }

  get lifecycle(): StoredInstance['lifecycle'] {
    const { lifecycle } = this.written ?? {};
    const isHidden = (path: AttributePath): boolean =>
      !this.recorded.attributes?.has(path.top) || !this.trust().mirrors(path);
    return {
      ignores: (path) => {
        const whole = typeof path === 'string' ? AttributePath.of(path) : path;
        return isHidden(whole) && (lifecycle?.ignores(whole) ?? false);
      },
      ignoredInside: (path) => (isHidden(path) && lifecycle?.ignoredInside(path)) || [],
      forgets: lifecycle?.forgets ?? false,
      damaged: false,
    };
  }

  get provider(): SelectedProvider<StoredBody> {
    return (this.written ?? this.present())?.provider ?? { key: 'aws', body: undefined };
  }

  attribute(name: string): Value {
    const path = AttributePath.of(name);
    return this.liveAt(path) ?? this.written?.attribute(name) ?? computedAttribute(this.address, path, NO_TRACE);
  }

  liveAt(path: AttributePath, origin = NO_TRACE): Value | undefined {
    return liveValue(this.recorded, path, origin);
  }

  private workOutTrust(): StateTrust {
    const { mode, type } = this.address.last ?? { mode: 'data', type: '' };
    const { written } = this;
    const isDescribed = (written ?? this.present())?.module.node.description !== undefined;
    const drifts = written ? driftsOf(written).map(({ path }) => path.dotted) : [];
    const facts = mode === 'managed' ? (this.facts.argumentsOf(type) ?? new Map()) : undefined;
    return {
      facts,
      hasBaseline: this.hasBaseline,
      types: this.recorded.types,
      // What is written one way and stored another is every plan's difference, which the planner adds by itself.
      mirrors: ({ top, dotted }) =>
        !META_ARGUMENTS.has(top) &&
        !drifts.includes(dotted) &&
        (!isDescribed || (mode === 'managed' && isDescribedTruly(type, top))),
      isExact: mode === 'managed' && (EXACT_TYPES.includes(type) || (isLogical(type) && !isDescribed)),
      keepsNulls: ({ dotted }) => keepsNullEntries(type, dotted),
      wasIgnored: (path) => !!written && wasIgnored(path, written.lifecycle, (this.present() ?? written).lifecycle),
    };
  }
}

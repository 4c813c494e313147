import { eachBranch } from '../values/choice';
import { passThrough } from '../values/provenance';
import { trace, type Trace } from '../values/trace';
import { ANY } from '../values/types';
import { isNull, unknown } from '../values/unknown';
import { tuple, type Known, type Unknown, type Value } from '../values/value';
import { BodyInstance } from './body-instance';
import type { ResourceDeclaration } from '../terraform/declarations';
import { Lifecycle } from '../terraform/lifecycle';
import type { ModuleInstance } from './module-instance';
import { ALWAYS, keySuffix, type InstanceKey, type Repetition } from './repetition';

/** Attributes that a provider always fills in, when the resource has them at all. */
const NEVER_BLANK = new Set(['id', 'arn', 'name', 'key_name', 'latest_version', 'default_version']);

/** An attribute that only the provider knows; or, with no `attribute`, the instance as a whole. */
export function computedAttribute(address: string, attribute: string | undefined, origin: Trace): Unknown {
  const term = attribute ? `${address}.${attribute}` : address;
  const value = unknown({ kind: 'resource', address, attribute }, term, ANY, origin);
  return attribute === undefined ? { ...value, excludes: isNull } : value;
}

function isBlank(candidate: Known): boolean {
  return isNull(candidate) || (candidate.kind === 'string' && candidate.value === '');
}

/** One instance of a resource or data source. */
export class ResourceInstance {
  readonly address: string;
  readonly key: InstanceKey;
  /** True, or a choice of true and false. It includes the presence of the modules above. */
  readonly presence: Value;
  readonly body: BodyInstance;
  /** What a reference to this instance gives. */
  readonly value: Unknown;
  private readonly origin: Trace;

  constructor(
    readonly module: ModuleInstance,
    readonly declaration: ResourceDeclaration,
    { key, presence, context }: Repetition,
  ) {
    const label = declaration.key + keySuffix(key);
    this.address = module.prefix + label;
    this.key = key;
    this.presence = presence;
    this.body = new BodyInstance(module, label, declaration.contents, context);
    this.origin = trace('computed', { context, node: declaration.node });
    this.value = this.view(this.body, undefined);
    module.evaluation.instances.set(this.address, this);
  }

  get lifecycle(): Lifecycle {
    return Lifecycle.of(this.declaration);
  }

  /** A body as an object whose attributes are evaluated when asked for. */
  private view(body: BodyInstance, path: string | undefined): Unknown {
    const member = (name: string): Value => this.attributeIn(body, name, path ? `${path}.${name}` : name);
    return { ...this.computed(path), excludes: isNull, member };
  }

  /** What the configuration sets is known at plan time. The rest, and what it ignores, is the provider's. */
  private attributeIn(body: BodyInstance, name: string, path: string): Value {
    if (this.lifecycle.ignores(path)) return this.computed(path);
    const configured = body.argument(name);
    if (configured) {
      return eachBranch(configured, (each) =>
        each.kind === 'null' ? passThrough(this.computed(path), 'selected', undefined, [each.trace]) : each,
      );
    }
    const blocks = body.blocks(name);
    if (blocks.length === 0 || blocks.some((block) => block.presence !== ALWAYS)) return this.computed(path);
    return tuple(
      blocks.map((block, index) => this.view(block.body, `${path}[${index}]`)),
      this.origin,
    );
  }

  private computed(path: string | undefined): Unknown {
    const value = computedAttribute(this.address, path, this.origin);
    return path !== undefined && NEVER_BLANK.has(path) ? { ...value, excludes: isBlank } : value;
  }
}

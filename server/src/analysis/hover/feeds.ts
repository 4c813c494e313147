// Follows each argument of each node group back through the values' traces, and through the resources it reads.
import { deepTrace } from '../../values/provenance';
import { ancestryOf, pathOf, type Trace } from '../../values/trace';
import { sourcesOf } from '../../values/unknown';
import { isMapping, isSequence, membersOf, type Value } from '../../values/value';
import { NODE_GROUP_ARGUMENTS, type NodeGroupArgument } from '../../providers/eks-node-group';
import type { ProviderFacts } from '../../providers/facts';
import type { Configuration } from '../../pools/configuration';
import { LAUNCH_TEMPLATE_TYPE } from '../../pools/managed/launch-template';
import type { NodeGroup } from '../../pools/node-group';
import type { BodyInstance } from '../../instances/body-instance';
import { META_ARGUMENTS } from '../../terraform/declarations';
import type { Evaluation } from '../../instances/evaluation';
import type { ResourceInstance } from '../../instances/resource-instance';
import { siteKey } from './target';

/** One argument of one group that a piece of text has a part in. */
export interface Feed {
  readonly group: NodeGroup;
  readonly path: string;
  readonly fact: NodeGroupArgument;
  readonly value: Value;
  /** The text's value becomes the argument, or an element of it, unchanged. Otherwise a change may not get through. */
  readonly direct: boolean;
  /** The resource or data source that the group reads, when the text reaches it only through that. */
  readonly through: ResourceInstance | undefined;
}

interface Setting {
  readonly path: string;
  /** For a dynamic block, its `for_each`. */
  readonly value: Value;
}

const NAMED_STEPS = new Set(['entry', 'local', 'default', 'var-file', 'input', 'variable', 'output', 'argument']);

export class Feeds {
  private readonly attributesReached = new Map<Evaluation, Map<string, boolean>>();

  constructor(
    private readonly key: string,
    private readonly facts: ProviderFacts,
  ) {}

  in(configuration: Configuration): Feed[] {
    return configuration.groups.flatMap((group) =>
      settingsIn(group.resource.body).flatMap(({ path, value }): Feed[] => {
        const fact = NODE_GROUP_ARGUMENTS.get(path);
        if (!fact) return [];
        if (this.hasPartIn(value)) {
          const direct = !fact.isBlock && !group.dormant && this.becomes(value);
          return [{ group, path, fact, value, direct, through: undefined }];
        }
        const through = fact.effect === 'update' ? undefined : this.resourceBehind(value, group.evaluation);
        return through ? [{ group, path, fact, value, direct: false, through }] : [];
      }),
    );
  }

  private isTarget({ step, site }: Trace): boolean {
    return (
      site !== undefined &&
      NAMED_STEPS.has(step) &&
      siteKey(site.context.file, site.node, step === 'local') === this.key
    );
  }

  private hasPartIn(value: Value): boolean {
    for (const step of ancestryOf(deepTrace(value))) if (this.isTarget(step)) return true;
    return false;
  }

  private becomes(value: Value): boolean {
    const members = isSequence(value) || isMapping(value) ? membersOf(value) : [];
    return [value, ...members].some(({ trace }) => pathOf(trace).some((step) => this.isTarget(step)));
  }

  /** A resource of which the value reads an attribute that a change of the text would make anew. */
  private resourceBehind(value: Value, evaluation: Evaluation): ResourceInstance | undefined {
    for (const { cause } of sourcesOf(value)) {
      if (cause.kind !== 'resource') continue;
      const resource = evaluation.instances.get(cause.address);
      if (resource && this.reaches(resource, cause.attribute)) return resource;
    }
    return undefined;
  }

  private reaches(resource: ResourceInstance, attribute: string | undefined): boolean {
    const { evaluation } = resource.module;
    const known = this.attributesReached.get(evaluation) ?? new Map<string, boolean>();
    this.attributesReached.set(evaluation, known);
    const id = `${resource.address} ${attribute}`;
    if (!known.has(id)) {
      // Set first, to end a cycle.
      known.set(id, false);
      const deciding = settingsIn(resource.body).filter(({ path }) => this.decides(resource, path, attribute));
      known.set(
        id,
        deciding.some(({ value }) => this.hasPartIn(value) || this.resourceBehind(value, evaluation)),
      );
    }
    return known.get(id) ?? false;
  }

  /** Whether a change of that argument can give that computed attribute another value. */
  private decides(resource: ResourceInstance, path: string, attribute = ''): boolean {
    const { mode, type } = resource.declaration;
    const [argument = ''] = path.split('.');
    if (resource.lifecycle.ignores(path)) return false;
    if (mode === 'data' || this.facts.argumentsOf(type)?.get(path)?.effect.endsWith('replace')) return true;
    // The plan shows the versions as unknown, but a template's own tags make no new one.
    if (type === LAUNCH_TEMPLATE_TYPE && argument === 'tags') return false;
    const [recomputed] = attribute.split(/[.[]/);
    return this.facts.recomputedBy(type, [argument]).some(({ attribute: name, onlyWhenTrue }) => {
      const flag = onlyWhenTrue === undefined ? undefined : resource.body.argument(onlyWhenTrue);
      const isOff = !flag || flag.kind === 'null' || (flag.kind === 'bool' && !flag.value);
      return name === recomputed && (onlyWhenTrue === undefined || !isOff);
    });
  }
}

function settingsIn(body: BodyInstance, prefix = ''): Setting[] {
  const names = [...body.contents.attributes.keys()].filter((name) => !META_ARGUMENTS.has(prefix + name));
  const types = new Set([
    ...body.blockTypes(),
    ...names.filter((name) => NODE_GROUP_ARGUMENTS.get(prefix + name)?.isBlock),
  ]);
  types.delete('lifecycle');
  return [
    ...names.flatMap((name) => {
      const value = types.has(name) ? undefined : body.argument(name);
      return value ? [{ path: prefix + name, value }] : [];
    }),
    ...[...types].flatMap((type) => [
      ...body.forEachsOf(type).map((value) => ({ path: prefix + type, value })),
      ...body.blocks(type).flatMap((block) => settingsIn(block.body, `${prefix}${type}.`)),
    ]),
  ];
}

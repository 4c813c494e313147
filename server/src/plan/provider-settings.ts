import { termOf } from '../values/term';
import { nullOf, tuple, type Value } from '../values/value';
import { BodyInstance } from '../instances/body-instance';
import { contentsOf, literalString } from '../terraform/declarations';
import type { Evaluation } from '../instances/evaluation';
import type { ResourceInstance } from '../instances/resource-instance';
import { textOf } from '../syntax/walk';
import type { Difference } from './change';

/** What a `provider "aws"` block of the root passes on to its resources. */
interface Settings {
  readonly region: Value;
  readonly tags: Value;
}

const cache = new WeakMap<Evaluation, ReadonlyMap<string, Settings>>();

/** By the name that a `provider` argument uses: `aws` or `aws.ALIAS`. */
function providersOf(evaluation: Evaluation): ReadonlyMap<string, Settings> {
  let providers = cache.get(evaluation);
  if (!providers) {
    const { root } = evaluation;
    const blocks = root.definition.otherBlocks.filter(
      ({ node }) => node.type.text === 'provider' && node.labels[0]?.text === 'aws',
    );
    providers = new Map(
      blocks.map(({ file, node }) => {
        const body = new BodyInstance(root, 'provider.aws', contentsOf(file, node.body), root.contextIn(file));
        const alias = literalString(body.contents, 'alias');
        const tags = body.blocks('default_tags').flatMap((block) => block.body.argument('tags') ?? []);
        return [
          alias ? `aws.${alias}` : 'aws',
          { region: body.argument('region') ?? nullOf(), tags: tags[0] ?? tuple([]) },
        ];
      }),
    );
    cache.set(evaluation, providers);
  }
  return providers;
}

/** Follows the `providers` maps of the calls above a resource to the root's name for its provider. */
function providerNameOf({ declaration, module }: ResourceInstance): string {
  const chosen = declaration.contents.attributes.get('provider');
  let name = chosen ? textOf(chosen.file, chosen.node.value).replaceAll('"', '') : 'aws';
  for (let { call } = module; call; { call } = call.parent) {
    const passed = call.declaration.contents.attributes.get('providers');
    const written = (node: { start: number; end: number }): string =>
      passed ? textOf(passed.file, node).replaceAll('"', '') : '';
    const item =
      passed?.node.value.kind === 'object'
        ? passed.node.value.items.find(({ key }) => written(key) === name)
        : undefined;
    if (item) name = written(item.value);
  }
  return name;
}

/** What an edit of the provider's region or default tags does to an AWS resource. */
export function providerDifferences(
  before: ResourceInstance,
  after: ResourceInstance,
  hasTags: () => boolean,
): Difference[] {
  const [earlier, later] = [before, after].map((each) => providersOf(each.module.evaluation).get(providerNameOf(each)));
  if (!earlier || !later) return [];
  const differences: Difference[] = [];
  if (termOf(earlier.region) !== termOf(later.region)) {
    const doubt = "the provider's region changes";
    differences.push({
      argument: 'region',
      before: earlier.region,
      after: later.region,
      effect: 'unknown',
      doubt,
      surelyDiffers: false,
    });
  }
  if (termOf(earlier.tags) !== termOf(later.tags) && hasTags()) {
    const doubt = "its own tags may override the provider's default tags";
    differences.push({
      argument: 'tags_all',
      before: earlier.tags,
      after: later.tags,
      effect: 'update',
      doubt,
      surelyDiffers: false,
    });
  }
  return differences;
}

export function providersDiffer(before: Evaluation, after: Evaluation): boolean {
  const [earlier, later] = [before, after].map((evaluation) =>
    String([...providersOf(evaluation)].map(([name, { region, tags }]) => name + termOf(region) + termOf(tags))),
  );
  return earlier !== later;
}

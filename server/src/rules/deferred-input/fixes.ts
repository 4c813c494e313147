import type { ResourceInstance } from '../../instances/resource-instance';
import { twinOf } from '../../plan/echoes';
import { UPDATE_ALL } from '../../plan/supposition';
import { referringPartsOf } from '../../project/dependencies';
import { TWINS } from '../../providers/twins';
import type { Fix } from '../../rewrite/fix';
import { isCopyable, sourceOf } from '../../rewrite/hcl-text';
import { Rewrite } from '../../rewrite/rewrite';
import { entryNamed } from '../../syntax/key-paths';
import { parseExpression } from '../../syntax/parse';
import type { Block, Expression, SourceFile, Span } from '../../syntax/tree';
import { attributeNamed } from '../../syntax/walk';
import { ANY_KEY } from '../../terraform/address';
import { isWithin, type Declared, type ResourceDeclaration } from '../../terraform/declarations';
import { referencesIn } from '../../terraform/reference';
import { variablesThroughLocals } from '../../terraform/uses';
import { uniqueBy } from '../../text/grouping';
import { costFor, quotedOr, withCosts } from '../common/costs';
import { indexText, isPerInstance, referredToBy, selectionIn } from '../common/expression-text';
import { tidyFix } from '../common/leftovers';
import { canBeOffWithout } from '../common/repetition';
import { isEditable, keyOfText } from '../common/sharing';
import { replaceAmongAlternatives } from '../common/twin-branches';
import { wouldBe } from '../common/would-be';
import { siteOfRead, wholeTraversal, type DeferredRead } from './chain';

interface Replacement {
  readonly node: Expression;
  readonly text: string;
}

/** Reads the same value without the data source. The group still waits for whatever the data source waited for. */
export function directReferenceFix(reads: readonly DeferredRead[]): Fix | undefined {
  const [first] = reads;
  const site = first && siteOfRead(first);
  const replacements = reads.map(replacementFor);
  const [replacement] = replacements;
  if (!first || !site || !replacement || replacements.some((each) => each?.text !== replacement.text)) return undefined;
  const [{ data, group }, { file }] = [first, site];
  const tried = wouldBe(replacement.text, group.evaluation.contextAt(site));
  const isDeferred = group
    .planner(UPDATE_ALL)
    .propagation.behind(tried)
    .some(({ event }) => event === 'deferred');
  if (!site.module.equals(data.module.address) || isDeferred) return undefined;
  // Other instances of the block may read other instances of the data source.
  if ((data.module.instancesOf(data.declaration.key)?.instances.length ?? 0) > 1 || (data.key ?? 0) !== 0)
    return undefined;

  const rewrite = replaceAmongAlternatives(new Rewrite(), file, replacement.node, replacement.text);
  const reference = { file, node: replacement.node };
  if (!keepOrder(data, reads, reference, replacement.text, rewrite)) return undefined;
  const costs = costsInOtherRuns(first);
  const title = withCosts(`Refer to ${quotedOr(replacement.text, 'the value')} directly`, costs);
  return tidyFix(
    rewrite,
    [data.module.definition],
    'read-resource-directly',
    title,
    costs.length > 0 ? 'manual' : 'review',
  );
}

/** Another run may have the lookup find something else than the resource that it finds now. */
function costsInOtherRuns({ data, attribute, group }: DeferredRead): string[] {
  const twin = twinOf(data, attribute);
  if (!twin) return [];
  const variablesIn = ({ declaration: { contents, type }, module }: ResourceInstance): string[] =>
    (TWINS.get(type)?.foundBy ?? [])
      .flatMap((name) => contents.attributes.get(name) ?? [])
      .flatMap(({ node }) => variablesThroughLocals(module.definition, node))
      .map((name) => `var.${name}`);
  const picking = variablesIn(data).filter((key) => !variablesIn(twin).includes(key));
  const isNamed = referringPartsOf(data.declaration)
    .filter((part) => part !== data.declaration.contents.attributes.get('depends_on')?.node)
    .some((part) => referredToBy(part).includes(twin.declaration.key));
  const mayLack = !isNamed && [data, group.resource].every((each) => canBeOffWithout(twin, each));
  const isSwitch = [twin, group.resource].every((each) => canBeOffWithout(data, each));
  return [
    ...costFor(picking, (names) => `${names} can then no longer name another one`),
    ...(isSwitch ? [`switching ${data.declaration.key} off then changes nothing`] : []),
    ...(mayLack ? [`the plan then fails where ${twin.declaration.key} is switched off`] : []),
  ];
}

function replacementFor(read: DeferredRead): Replacement | undefined {
  const site = siteOfRead(read);
  const { data, attribute } = read;
  if (!site || site.node.kind !== 'member' || !isEditable(data.declaration)) return undefined;
  if (data.declaration.type === 'null_data_source') return passedInput(data, wholeTraversal(site), site.node);
  const twin = twinOf(data, attribute);
  if (!twin || twin.key === ANY_KEY) return undefined;
  return { node: site.node, text: `${twin.declaration.key}${indexText(twin.key)}.${attribute}` };
}

/** `outputs["k"]` of a null_data_source is its `inputs.k`. */
function passedInput(
  data: ResourceInstance,
  traversal: Expression | undefined,
  outputs: Expression,
): Replacement | undefined {
  const inputs = data.declaration.contents.attributes.get('inputs');
  const [from, name] = traversal ? selectionIn(traversal) : [];
  if (from !== outputs || typeof name !== 'string') return undefined;
  const entry = inputs?.node.value.kind === 'object' ? entryNamed(inputs.node.value, name) : undefined;
  if (!traversal || !inputs || !entry || !isCopyable(inputs.file, entry.value)) return undefined;
  return isPerInstance(entry.value) ? undefined : { node: traversal, text: sourceOf(inputs.file, entry.value) };
}

/** A resource's own `depends_on` on a data source keeps the order, and makes nothing unknown. False if that cannot be had. */
function keepOrder(
  data: ResourceInstance,
  reads: readonly DeferredRead[],
  reference: Declared<Expression>,
  text: string,
  rewrite: Rewrite,
): boolean {
  const { definition } = data.module;
  const isImplied = (waiter: ResourceDeclaration | undefined): boolean => {
    const own = referringPartsOf(waiter).flatMap(referencesIn);
    const isReplaced = ({ start }: Span): boolean =>
      waiter?.file.path === reference.file.path && start === reference.node.start;
    const kept = [...own.filter(({ node }) => !isReplaced(node)), ...referencesIn(parseExpression(text).expression)];
    return (
      kept.some(({ key }) => key === data.declaration.key) ||
      reads.every(({ data: { module, declaration } }) =>
        module.evaluation.dependencies.impliesWaitsOf(module.node, declaration, kept),
      )
    );
  };
  if (isImplied(undefined)) return true;
  const holder = [...definition.resources.values()].find(
    (each) => each.mode === 'managed' && isWithin(reference, each),
  );
  if (!holder && reads.some(({ group }) => group.resource.module.definition !== definition)) return false;
  const waiters = holder
    ? [holder]
    : uniqueBy(
        reads.map(({ group }) => group.resource.declaration),
        keyOfText,
      );
  return waiters.every(
    (each) =>
      isImplied(each) || (isEditable(each) && addDependency(rewrite, each.file, each.node, data.declaration.key)),
  );
}

function addDependency(rewrite: Rewrite, file: SourceFile, block: Block, key: string): boolean {
  const list = attributeNamed(block.body, 'depends_on')?.value;
  if (!list) rewrite.add(file, block, 'depends_on', `[${key}]`);
  else if (list.kind !== 'tuple') return false;
  else rewrite.addToTuple(file, list, key);
  return true;
}

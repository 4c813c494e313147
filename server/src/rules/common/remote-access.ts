// Fixes for a remote_access block in the user's own resource.
import { argumentOrNull } from '../../instances/body-instance';
import { SSH_KEY } from '../../pools/managed/drifts';
import type { NodeGroup } from '../../pools/node-group';
import { isAws } from '../../providers/type-names';
import { firstFixOf, type Fix, type Safety } from '../../rewrite/fix';
import { isCopyable, isLiteral, operandOf, sourceOf } from '../../rewrite/hcl-text';
import { Rewrite } from '../../rewrite/rewrite';
import type { Entry } from '../../syntax/key-paths';
import { traversalsIn } from '../../syntax/references';
import type { Block, Expression, SourceFile } from '../../syntax/tree';
import { attributeNamed, contentOf, nodesIn } from '../../syntax/walk';
import type { Declared } from '../../terraform/declarations';
import { isSensitive } from '../../values/provenance';
import { typeOf } from '../../values/type-relations';
import { sourcesOf } from '../../values/unknown';
import type { Value } from '../../values/value';
import type { FixContext } from '../rule';
import { asDynamic, withElement, type DynamicBlock } from './dynamic-block';
import { isSameText, mentions, takesConjunct, unlessEmpty } from './expression-text';
import {
  branchUnder,
  cannotFail,
  conditionalText,
  conditionFor,
  conditionOf,
  conjuncts,
  hasKey,
  hasNoKey,
  isRepeatable,
  keyIn,
  listOf,
  neitherBlank,
  plainCondition,
  subjectOf,
  type Key,
} from './key-guard';
import { tidyFix } from './leftovers';
import { isEditable, siblingsOf } from './sharing';
import { wouldBe } from './would-be';

const BLOCK = 'remote_access';

/** The expression of an argument, unless it is left out or empty. */
export function writtenIn(block: Block, name: string): Expression | undefined {
  const content = contentOf(block);
  return unlessEmpty(content && attributeNamed(content.body, name)?.value);
}

export function deleteBlock(
  group: NodeGroup,
  { file, node }: Declared<Block>,
  title: string,
  safety: Safety,
): Fix | undefined {
  const { declaration } = group.resource;
  if (!isEditable(declaration)) return undefined;
  const rewrite = new Rewrite().remove(file, declaration.node, node);
  return tidyFix(rewrite, [group.module.definition], 'delete-remote-access', title, safety);
}

/** The block then exists only with a key, which is right whatever value any instance has now or later. */
export function requireKey(
  group: NodeGroup,
  block: Declared<Block>,
  context: FixContext,
  safety: Safety,
): Fix | undefined {
  const { file, node } = block;
  const key = writtenIn(node, SSH_KEY);
  if (!key || !isEditable(group.resource.declaration) || !isCopyable(file, key)) return undefined;
  const [dynamic, siblings] = [asDynamic(node), siblingsOf(group, context)];
  if (!dynamic) return makeDynamic(block, siblings, safety);
  const isSecret = mayBeSensitive(siblings, [key, dynamic.forEach]);
  const written = operandOf(file, key);
  const element = soleElementOf(file, dynamic, written, siblings);
  const text = withElement(written, dynamic, element && operandOf(file, element));
  const ways = [
    () => element && guardAnew(file, dynamic, key, text, isSecret),
    () =>
      mentions(text, dynamic.iterator)
        ? undefined
        : (tightenToggle(file, dynamic, text) ?? (element && guardElement(file, dynamic, element, text))),
    () => (isSecret ? undefined : filterElements(file, dynamic, written)),
  ];
  const title = 'Guard remote_access against both null and ""';
  return firstFixOf(ways, (way) =>
    way()?.wrap(file, dynamic.forEach).toFix('tighten-remote-access-guard', title, safety),
  );
}

/** For a static block whose key is not a literal. `groups` are all that it is part of. */
export function makeDynamic(
  { file, node }: Declared<Block>,
  groups: readonly NodeGroup[],
  safety: Safety,
): Fix | undefined {
  const written = writtenIn(node, SSH_KEY);
  if (!written || isLiteral(written) || !isCopyable(file, written)) return undefined;
  const operand = operandOf(file, written);
  const short = (rewrite: Rewrite): string =>
    guard(rewrite, { file, node }, written, keyIn(operand), mayBeSensitive(groups, [written]) ? undefined : BLOCK);
  // The planner cannot follow every key through `compact`.
  const literal = (): string => `${neitherBlank(operand)} ? [1] : []`;
  const title = 'Make remote_access dynamic, so that it exists only with a key';
  return firstFixOf([short, literal], (forEachFor) => {
    const rewrite = new Rewrite();
    return rewrite.makeDynamic(file, node, forEachFor(rewrite)).toFix('guard-remote-access', title, safety);
  });
}

/** Gives the `for_each` for a key, and rewrites the content to suit. With an iterator, the key may be its value. */
function guard(
  rewrite: Rewrite,
  { file, node }: Declared<Block>,
  written: Expression,
  key: Key,
  iterator: string | undefined,
): string {
  const isListed = iterator !== undefined && !plainCondition(key);
  simplifyUnder(key, rewrite, file, node.body.attributes, written, isListed ? `${iterator}.value` : key.value);
  return isListed ? listOf(key) : conditionalText(conditionFor(key), '[1]', '[]');
}

/** Where arguments count only if there is a key, none of them has to ask that again. */
export function simplifyUnder(
  key: Key,
  rewrite: Rewrite,
  file: SourceFile,
  entries: readonly Entry[],
  written: Expression,
  keyText = key.value,
): void {
  for (const { value } of entries.filter((entry) => isCopyable(file, entry.value))) {
    const text = value === written ? keyText : branchUnder(key.given, file, value);
    if (text && !isSameText(text, operandOf(file, value))) rewrite.replaceExpression(file, value, text);
  }
}

/** Whether any part is sensitive for some group, or comes from where we cannot see that. */
function mayBeSensitive(groups: readonly NodeGroup[], expressions: readonly Expression[]): boolean {
  // A branch that is not taken today counts too.
  const parts = expressions.flatMap((each) => [each, ...traversalsIn(each).map(({ node }) => node)]);
  const isIn = (group: NodeGroup): boolean => {
    const isHidden = (value: Value): boolean =>
      sourcesOf(value).some(({ cause }) =>
        cause.kind === 'resource'
          ? !isAws(group.evaluation.instances.get(cause.address)?.declaration.type ?? '')
          : cause.kind === 'out-of-sight',
      );
    const keys = group.blocks(BLOCK).map(({ body }) => argumentOrNull(body, SSH_KEY));
    const values = [...keys, ...parts.map((part) => wouldBe(part, group.resource.body.context))];
    return values.some(isSensitive) || keys.some(isHidden);
  };
  return groups.length === 0 || groups.some(isIn);
}

/** The `x` of `test ? [x] : []`, `[x]` or `x[*]`. */
function soleElementOf(
  file: SourceFile,
  { forEach, iterator, toggle }: DynamicBlock,
  key: string,
  groups: readonly NodeGroup[],
): Expression | undefined {
  if (!isCopyable(file, forEach)) return undefined;
  if (forEach.kind === 'tuple') return forEach.items.length === 1 ? forEach.items[0] : undefined;
  if (forEach.kind !== 'splat' || forEach.each.kind !== 'splat-item') return toggle?.only;
  const { source } = forEach;
  // A splat leaves a list as it is, so its element is its source only where that is never a list.
  const isOneString = ({ resource }: NodeGroup): boolean =>
    typeOf(wouldBe(source, resource.body.context)).kind === 'string';
  const isOfKey = key === operandOf(file, source) || (key === `${iterator}.value` && groups.every(isOneString));
  return isOfKey ? source : undefined;
}

/** A key that is too long to repeat gets the guard that a static block would, unless more depends on the element. */
function guardAnew(
  file: SourceFile,
  { block, forEach, iterator, toggle }: DynamicBlock,
  written: Expression,
  text: string,
  isSecret: boolean,
): Rewrite | undefined {
  const node = contentOf(block) ?? block;
  const inKey = nodesIn(written);
  const isReadElsewhere = traversalsIn(node).some((each) => each.names[0] === iterator && !inKey.includes(each.node));
  if (isReadElsewhere || mentions(text, iterator)) return undefined;
  const key = keyIn(text, toggle && conditionOf(file, toggle.conditional, toggle.onWhenTrue));
  if (isRepeatable(text) && isRepeatable(key.subject ?? text)) return undefined;
  const rewrite = new Rewrite();
  const elements = guard(rewrite, { file, node }, written, key, isSecret ? undefined : iterator);
  return rewrite.replaceExpression(file, forEach, elements);
}

function tightenToggle(file: SourceFile, { toggle }: DynamicBlock, key: string): Rewrite | undefined {
  if (!toggle) return undefined;
  const { conditional, onWhenTrue, elements } = toggle;
  const { test } = conditional;
  const subject = subjectOf(conditionOf(file, conditional, onWhenTrue), key);
  if (subject) return new Rewrite().replaceExpression(file, test, onWhenTrue ? hasKey(subject) : hasNoKey(subject));
  if (cannotFail(key) && onWhenTrue && takesConjunct(test)) {
    const present = conjuncts(test, '&&').map((each) => sourceOf(file, each));
    const missing = (isRepeatable(key) ? neitherBlank(key).split(' && ') : [hasKey(key)]).filter(
      (each) => !present.includes(each),
    );
    return new Rewrite().surround(file, test, '', missing.map((each) => ` && ${each}`).join(''));
  }
  return new Rewrite().surround(file, elements, `(${hasKey(key)} ? `, ' : [])');
}

/** `[key]` tests for nothing, and `key[*]` for null alone. */
function guardElement(file: SourceFile, { forEach }: DynamicBlock, element: Expression, key: string): Rewrite {
  const elements = `${hasKey(key)} ? [${sourceOf(file, element)}] : []`;
  return new Rewrite().replaceExpression(file, forEach, elements);
}

function filterElements(file: SourceFile, dynamic: DynamicBlock, written: string): Rewrite | undefined {
  const { forEach, iterator, block } = dynamic;
  // Filtering renumbers the elements, and turns a map into a list.
  const readsKeys = traversalsIn(contentOf(block) ?? block).some(
    ({ names }) => names[0] === iterator && names[1] !== 'value',
  );
  if (readsKeys || !isCopyable(file, forEach)) return undefined;
  // The key may have a loop of its own, whose variable must not hide ours.
  const taken = new Set(written.match(/[\w-]+/g));
  let item = 'item';
  while (taken.has(item)) item = `outer_${item}`;
  const key = withElement(written, dynamic, item);
  const [open, close] = forEach.kind === 'conditional' ? ['(', ')'] : ['', ''];
  return new Rewrite().surround(file, forEach, `[for ${item} in ${open}`, `${close} : ${item} if ${hasKey(key)}]`);
}

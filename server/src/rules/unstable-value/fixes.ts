import type { ResourceInstance } from '../../instances/resource-instance';
import { POOL_NAME_ARGUMENTS } from '../../pools/kinds';
import type { NodeGroup } from '../../pools/node-group';
import { isRandom } from '../../providers/type-names';
import { offered, type Fix } from '../../rewrite/fix';
import { isCopyable, operandOf, quote, sourceOf } from '../../rewrite/hcl-text';
import { Rewrite } from '../../rewrite/rewrite';
import type { Expression } from '../../syntax/tree';
import { unwrap } from '../../syntax/walk';
import { AttributePath } from '../../terraform/attribute-path';
import { groupBy, uniqueBy } from '../../text/grouping';
import { listed } from '../../text/words';
import { isAlwaysBlank } from '../../values/blanks';
import { entriesOf, partAt } from '../../values/parts';
import { sourcesOf } from '../../values/unknown';
import type { ImpureSource } from '../../values/unknown-if';
import type { Value } from '../../values/value';
import { costFor, withCosts } from '../common/costs';
import { isNullLiteral } from '../common/expression-text';
import { changeLifecycle } from '../common/lifecycle-edit';
import { NAME_ARGUMENTS } from '../common/names/naming';
import { prefixFix } from '../common/names/prefix-fix';
import { isEditable, isSameNode, keyOfText, onePerText } from '../common/sharing';
import { isOneSource, type Reach } from '../common/standing';
import type { FixContext } from '../rule';

export function impureCallOf({ origin }: Reach): ImpureSource {
  return origin.upstream.source as ImpureSource;
}

export function unstableFixes(reaches: readonly Reach[], context: FixContext): Fix[] {
  const [group, another] = onePerText(reaches, (reach) => reach.group.resource.declaration).map((reach) => reach.group);
  const feedsName = ({ chain, origin }: Reach): boolean =>
    NAME_ARGUMENTS.includes(chain[0].difference.path.dotted) &&
    (chain.length === 1 || isRandom(origin.change.address.type));
  const prefix = group && !another && reaches.every(feedsName) ? prefixFix(group, context) : undefined;
  return offered(prefix, ignoreFix(reaches, context));
}

/** What to put in one resource's `ignore_changes`. */
interface Ignore {
  readonly resource: ResourceInstance;
  readonly path: AttributePath;
  /** It hides the user's own edits too. */
  readonly isCostly: boolean;
}

function ignoresFor(reach: Reach): Ignore[] {
  const { group, origin } = reach;
  const [resource, { path, after }] = [origin.change.after as ResourceInstance, origin.difference];
  const planner = group.planner();
  // `ignore_changes` cannot index a set.
  const block = AttributePath.of(path.top);
  if (path.steps.length > 1 && resource.factOf(block)?.isSet) return [{ resource, path: block, isCostly: true }];
  const isUnstable = (value: Value): boolean =>
    planner.propagation.behind(value).some(({ source }) => isOneSource(source, impureCallOf(reach)));
  const keys = (after ? entriesOf(after) : []).filter(([, value]) => isUnstable(value)).map(([key]) => key);
  const named = keys.filter((key) => key !== undefined);
  if (named.length > 0 && named.length === keys.length)
    return named.map((key) => ({ resource, path: path.child(key), isCostly: false }));
  // Where one caller passes the value in, the others may have names that they mean to edit.
  const isOnlyAName =
    POOL_NAME_ARGUMENTS.includes(path.dotted) && impureCallOf(reach).site.module.equals(resource.module.address);
  return [{ resource, path, isCostly: !isOnlyAName }];
}

/** Whether another instance of the block, in any root, has a steady value there that someone may mean to edit. */
function isSteadyElsewhere(
  { resource: { declaration }, path }: Ignore,
  unstable: readonly Ignore[],
  context: FixContext,
): boolean {
  const instances = context
    .configurationsUsing(declaration.file.path)
    .flatMap(({ evaluation }) => evaluation.instancesOfType(declaration.type))
    .filter((each) => isSameNode(each.declaration, declaration) && !unstable.some(({ resource }) => resource === each));
  return instances.some((each) => {
    const value = partAt(each.body.argument(path.top), path.steps.slice(1));
    return !!value && !isAlwaysBlank(value) && !sourcesOf(value).some(({ cause }) => cause.kind === 'impure');
  });
}

function ignoreFix(reaches: readonly Reach[], context: FixContext): Fix | undefined {
  const ignores = reaches.flatMap(ignoresFor);
  if (ignores.some(({ resource }) => resource.declaration.mode === 'data')) return undefined;
  const pathsOf = (some: readonly Ignore[]): string[] => [...new Set(some.map(written))];
  const rewrite = new Rewrite();
  for (const own of groupBy(ignores, ({ resource }) => keyOfText(resource.declaration))) {
    const change = { ignore: pathsOf(own), why: 'Computed anew on each plan.' };
    if (!changeLifecycle(rewrite, own[0].resource.declaration, change)) return undefined;
  }
  const distinct = uniqueBy(ignores, (each) => `${written(each)} ${keyOfText(each.resource.declaration)}`);
  const costly = pathsOf([
    ...ignores.filter(({ isCostly }) => isCostly),
    ...distinct.filter((each) => isSteadyElsewhere(each, ignores, context)),
  ]);
  const costs = costFor(costly, (paths) => `your own edits of ${paths} are then ignored too`);
  const title = withCosts(`Ignore changes to ${listed(pathsOf(ignores))}`, costs);
  return rewrite.toFix('ignore-unstable-value', title, costs.length > 0 ? 'manual' : 'review');
}

/** A map's key is always quoted, as it is the user's text. */
function written({ path, resource }: Ignore): string {
  const around = AttributePath.of(...path.steps.slice(0, -1));
  const isKey = resource.factOf(around)?.isBlock === false;
  return isKey ? `${around}[${quote(String(path.steps.at(-1)))}]` : String(path);
}

/** Left out or null, the argument takes whatever the live group has. */
export function emptyTypesFix({ resource: { declaration } }: NodeGroup): Fix | undefined {
  const written = declaration.contents.attributes.get('instance_types');
  if (!written || !isEditable(declaration) || !isCopyable(written.file, written.node)) return undefined;
  const { file, node } = written;
  const value = unwrap(node.value);
  if (value.kind === 'tuple') {
    return new Rewrite()
      .remove(file, declaration.node, node)
      .toFix('delete-empty-instance-types', 'Delete the empty instance_types', 'safe');
  }
  const list = soleListIn(value);
  const guarded = `try(length(${sourceOf(file, list)}), 0) > 0 ? ${operandOf(file, list)} : null`;
  return new Rewrite()
    .replaceExpression(file, list === value ? node.value : list, list === value ? guarded : `(${guarded})`)
    .wrap(file, node.value)
    .toFix('delete-empty-instance-types', 'Make instance_types null when the list is empty', 'safe');
}

/** In `test ? null : list`, only the list needs a guard. */
function soleListIn(value: Expression): Expression {
  if (value.kind !== 'conditional') return value;
  const [list, another] = [value.whenTrue, value.whenFalse].filter((branch) => !isNullLiteral(branch));
  return list && !another ? list : value;
}

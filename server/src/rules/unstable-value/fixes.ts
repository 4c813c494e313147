import type { Fix } from '../../rewrite/fix';
import { isCopyable, operandOf, quote, sourceOf, unwrap } from '../../rewrite/hcl-text';
import { Rewrite } from '../../rewrite/rewrite';
import type { NodeGroup } from '../../pools/node-group';
import type { Expression } from '../../syntax/tree';
import { NAME, PREFIX } from '../common/names/naming';
import { prefixFix } from '../common/names/prefix-fix';
import type { FixContext } from '../rule';
import { changeLifecycle } from '../common/lifecycle-edit';
import { distinctBy, isEditable, isSameNode } from '../common/sharing';
import { originOf } from '../common/values';
import { listed } from '../common/wording';
import type { Reach } from './reaches';

const NAMES = [NAME, PREFIX, 'name', 'name_prefix'];
/** `ignore_changes` cannot index a set. */
const SET_BLOCKS = ['taint', 'license_specification'];

export function unstableFixes(reaches: readonly Reach[], context: FixContext): Fix[] {
  const [group, another] = distinctBy(reaches, (reach) => reach.group.resource.declaration).map((reach) => reach.group);
  const feedsName = ({ resource, argument, group: own }: Reach): boolean =>
    resource === own.resource ? NAMES.includes(argument.path) : resource.declaration.type.startsWith('random_');
  const prefix = group && !another && reaches.every(feedsName) ? prefixFix(group, context) : undefined;
  return [prefix, ignoreFix(reaches)].filter((fix) => fix !== undefined);
}

function pathToIgnore({ argument: { indexedPath }, key }: Reach): string {
  const block = SET_BLOCKS.find((type) => indexedPath.startsWith(`${type}[`));
  return block ?? (key === undefined ? indexedPath : `${indexedPath}[${quote(key)}]`);
}

function ignoreFix(reaches: readonly Reach[]): Fix | undefined {
  const rewrite = new Rewrite();
  for (const { resource } of distinctBy(reaches, (reach) => reach.resource.declaration)) {
    const own = reaches.filter((reach) => isSameNode(reach.resource.declaration, resource.declaration));
    const change = { ignore: [...new Set(own.map(pathToIgnore))], why: 'Computed anew on each plan.' };
    if (!changeLifecycle(rewrite, resource.declaration, change)) return undefined;
  }
  const paths = (list: readonly Reach[]): string => listed([...new Set(list.map(pathToIgnore))]);
  // Where one caller passes the value in, the others may have names that they mean to edit.
  const isOnlyAName = ({ argument, call, resource }: Reach): boolean =>
    NAMES.includes(argument.path) && originOf(call)?.context.scope === resource.module;
  const whole = reaches.filter((reach) => reach.key === undefined && !isOnlyAName(reach));
  const cost = whole.length > 0 ? ` (your own edits of ${paths(whole)} are then ignored too)` : '';
  return rewrite.toFix(
    'ignore-unstable-value',
    `Ignore changes to ${paths(reaches)}${cost}`,
    cost ? 'manual' : 'review',
  );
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
    .toFix('delete-empty-instance-types', 'Make instance_types null when the list is empty', 'safe');
}

/** In `test ? null : list`, only the list needs a guard. */
function soleListIn(value: Expression): Expression {
  if (value.kind !== 'conditional') return value;
  const [list, another] = [value.whenTrue, value.whenFalse].filter(
    (branch) => branch.kind !== 'literal' || branch.value !== null,
  );
  return list && !another ? list : value;
}

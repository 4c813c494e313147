// Fixes for remote access that a known module sets up, in the caller's inputs.
import { argumentOrNull } from '../../../instances/body-instance';
import { resourcesBehind } from '../../../instances/resource-instance';
import { SECURITY_GROUPS, SSH_KEY } from '../../../pools/managed/drifts';
import { NAME_ARGUMENT } from '../../../pools/managed/kind';
import type { NodeGroup } from '../../../pools/node-group';
import { LAUNCH_TEMPLATE_TYPE } from '../../../pools/templates/launch-template';
import { firstFixOf, offered, type Fix } from '../../../rewrite/fix';
import { isCopyable, operandOf, sourceOf } from '../../../rewrite/hcl-text';
import { Rewrite } from '../../../rewrite/rewrite';
import { entryNamed } from '../../../syntax/key-paths';
import type { Expression, ObjectConstructor } from '../../../syntax/tree';
import { unwrap } from '../../../syntax/walk';
import { isAlwaysBlank } from '../../../values/blanks';
import { isTrue } from '../../../values/value';
import type { FixContext } from '../../rule';
import { negated, unlessEmpty } from '../expression-text';
import {
  conditionalText,
  conditionFor,
  isRepeatable,
  keyIn,
  listOf,
  neitherBlank,
  type WrittenCondition,
} from '../key-guard';
import { simplifyUnder } from '../remote-access';
import { hasTemplateBesideAccess } from '../templates/attachments';
import { deletionOf, groupsTaking, settingOf, type Setting } from './group-text';
import { firstIfKnown, traitsOf } from './traits';

/** The `remote_access = { ... }` that a group is given, with every group that takes it. */
interface Access extends Setting {
  readonly object: ObjectConstructor;
  readonly takers: readonly NodeGroup[];
  /** Undefined where it is left out, or is null, "" or [] as written. */
  readonly key: Expression | undefined;
  readonly sources: Expression | undefined;
  readonly deletion: Rewrite | undefined;
}

export function emptyAccessFix(groups: readonly NodeGroup[], context: FixContext): Fix | undefined {
  const group = firstIfKnown(groups);
  const keyInput = group && traitsOf(group).blankKeyInput;
  if (keyInput) return blankKey(group, keyInput, context);
  const access = group && accessOf(group, context);
  if (access?.key) return guardInput(access, access.key);
  if (!access || access.sources) return undefined;
  return access.deletion?.toFix('delete-module-remote-access', 'Delete the empty remote_access', 'safe');
}

/** For a key beside a launch template, or security groups without a key. */
export function refusedAccessFixes(groups: readonly NodeGroup[], context: FixContext): Fix[] {
  const group = firstIfKnown(groups);
  const access = group && accessOf(group, context);
  if (!access || (access.key && !access.takers.every(hasTemplateBesideAccess))) return [];
  const title = 'Delete remote_access (the nodes get no SSH access from it)';
  return offered(
    moveKey(access, traitsOf(group).templateKeyInput),
    access.deletion?.toFix('delete-module-remote-access', title, 'manual'),
  );
}

function accessOf(group: NodeGroup, context: FixContext): Access | undefined {
  const input = traitsOf(group).accessInput;
  if (!input) return undefined;
  const setting = settingOf(group, input);
  const object = setting && unwrap(setting.entry.value);
  if (!setting || object?.kind !== 'object' || object.damaged) return undefined;
  if (object.items.some(({ key }) => key.kind !== 'literal')) return undefined;
  const takers = groupsTaking(setting, context);
  const [key, sources] = [SSH_KEY, SECURITY_GROUPS].map((name) => unlessEmpty(entryNamed(object, name)?.value));
  return { ...setting, object, takers, key, sources, deletion: deletionOf(setting, takers) };
}

function guardInput({ holder: { file, isConstant }, object, takers }: Access, written: Expression): Fix | undefined {
  const [none, other] = new Set(takers.map((each) => traitsOf(each).noAccess));
  if (isConstant || !none || other || !isCopyable(file, object)) return undefined;
  const operand = operandOf(file, written);
  const short = (rewrite: Rewrite): WrittenCondition => {
    const key = keyIn(operand);
    simplifyUnder(key, rewrite, file, object.items, written);
    return conditionFor(key);
  };
  const literal = (): WrittenCondition => ({ test: neitherBlank(operand), onWhenTrue: true });
  return firstFixOf([short, literal], (conditionIn) => {
    const rewrite = new Rewrite();
    const { test, onWhenTrue } = conditionIn(rewrite);
    // A conditional could not unify the types of `{}` and an object that holds a list too.
    if (none === '{}' && object.items.length > 1) {
      const filter = onWhenTrue ? test : negated(test);
      rewrite.surround(file, object, '{ for argument, given in ', ` : argument => given if ${filter} }`);
    } else if (onWhenTrue) rewrite.surround(file, object, `${test} ? `, ` : ${none}`);
    else rewrite.surround(file, object, `${test} ? ${none} : `, '');
    return rewrite
      .wrap(file, object)
      .toFix('guard-module-remote-access', 'Pass remote_access only when there is a key', 'safe');
  });
}

function moveKey(access: Access, input: string | undefined): Fix | undefined {
  const { holder, key, sources, takers, entry } = access;
  const hasKeylessTemplate = ({ module }: NodeGroup): boolean => {
    const [template] = module.instancesOfType(LAUNCH_TEMPLATE_TYPE);
    return template !== undefined && isTrue(template.presence) && isAlwaysBlank(template.body.argument('key_name'));
  };
  if (!input || !key || sources || !access.deletion || !isCopyable(holder.file, key)) return undefined;
  if (entryNamed(holder.node, input) || !takers.every(hasKeylessTemplate)) return undefined;
  const rewrite = new Rewrite().rename(holder.file, entry, input, sourceOf(holder.file, key));
  const title = `Give the key as ${input}, which goes on the module's launch template (rolls a live group)`;
  return rewrite.toFix('move-module-key', title, 'manual');
}

function blankKey(group: NodeGroup, input: string, context: FixContext): Fix | undefined {
  const setting = settingOf(group, input);
  if (!setting || !isCopyable(setting.holder.file, setting.entry.value)) return undefined;
  const [{ file }, { value }] = [setting.holder, setting.entry];
  const text = unlessEmpty(value) ? neverNull(operandOf(file, value)) : '""';
  const rewrite = new Rewrite().replaceExpression(file, value, text).wrap(file, value);
  // The key is a keeper of the random name.
  const isRenamed = (each: NodeGroup): boolean =>
    resourcesBehind(each.evaluation, argumentOrNull(each.resource.body, NAME_ARGUMENT)).some(
      ({ module }) => module === each.module,
    );
  const title = 'Pass "" for no key, not null';
  return groupsTaking(setting, context).some(isRenamed)
    ? rewrite.toFix('blank-module-key', `${title} (replaces the group once more, under a new name)`, 'manual')
    : rewrite.toFix('blank-module-key', title, 'safe');
}

function neverNull(operand: string): string {
  const { when, subject, value } = keyIn(operand);
  if (when && subject === undefined) return conditionalText(when, value, '""');
  const key = (!when && subject) || operand;
  return isRepeatable(key) ? `${key} == null ? "" : ${key}` : `join("", ${listOf(keyIn(key))})`;
}

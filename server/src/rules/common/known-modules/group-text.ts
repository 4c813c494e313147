// Where a known module's group is set up in the caller's text, and whether an edit there arrives as written.
import type { Context } from '../../../expressions/context';
import type { CallInstance } from '../../../instances/call-instance';
import type { ModuleInstance } from '../../../instances/module-instance';
import { nameOfStep, usersPath, type UsersStep } from '../../../instances/places';
import type { ResourceInstance } from '../../../instances/resource-instance';
import { groupInputsIn } from '../../../pools/module-entry';
import type { NodeGroup } from '../../../pools/node-group';
import { Rewrite } from '../../../rewrite/rewrite';
import { entryNamed, type Entry } from '../../../syntax/key-paths';
import type { Attribute, Block, Node, ObjectConstructor, SourceFile } from '../../../syntax/tree';
import { attributeNamed, blocksOfType, calledName, spanText, unwrap } from '../../../syntax/walk';
import { isUnitCall } from '../../../terraform/address';
import type { CallDeclaration } from '../../../terraform/declarations';
import { isTerragruntFile, isVarFile } from '../../../terraform/file-kinds';
import { obtain } from '../../../text/caching';
import { isMapping, type Value } from '../../../values/value';
import type { FixContext } from '../../rule';
import { groupFinder, isEditable, isSameNode, onlyGroupsRead } from '../sharing';

/** A module call, or an object whose keys are a group's inputs. */
export interface GroupText {
  readonly file: SourceFile;
  readonly node: Block | ObjectConstructor;
  readonly context: Context;
  /** It is in a var file, a variable's default or Terragrunt's files, where there can be no references. */
  readonly isConstant: boolean;
  /** It is merged over other objects, which may set the same keys. */
  readonly isPartial: boolean;
}

export interface Setting {
  readonly name: string;
  readonly holder: GroupText;
  readonly entry: Entry;
}

/** The module instance that the user's call makes. */
export function calleeOf({ module, entry }: NodeGroup): ModuleInstance {
  return entry?.call.module ?? module.evaluation.root;
}

export function groupInputsOf(group: NodeGroup): ResourceInstance | undefined {
  return groupInputsIn(calleeOf(group), group.kind.type);
}

export function defaultsOf(group: NodeGroup): Value | undefined {
  return groupInputsOf(group)?.body.argument('defaults');
}

/** Whether the defaults input certainly leaves a key alone. */
export function hasNoDefault(group: NodeGroup, name: string): boolean {
  const defaults = defaultsOf(group);
  return !defaults || (isMapping(defaults) && !defaults.entries.has(name));
}

export function holderOf(group: NodeGroup): GroupText | undefined {
  const { entry, description } = group;
  if (!entry || !description) return undefined;
  const { declaration } = entry.call;
  if (!canEditInputs(declaration)) return undefined;
  const inputs = groupInputsOf(group);
  if (inputs) return entry.value && holderBehind(group, entry.value, inputs.body.argument('groups'));
  // A var file would beat whatever is written in the unit.
  const isBeaten = [...declaration.contents.attributes.values()].some(({ file }) => isVarFile(file.path));
  return isBeaten ? undefined : inputsHolderOf(entry.call);
}

function canEditInputs(call: CallDeclaration): boolean {
  return isUnitCall(call) ? !call.contents.damaged : isEditable(call);
}

/** Where one more input can be written: in a call's own block, or in a Terragrunt unit's `inputs`. */
export function inputsHolderOf({ declaration, context }: CallInstance): GroupText | undefined {
  if (!canEditInputs(declaration)) return undefined;
  const { file } = declaration;
  if (!isUnitCall(declaration)) return { file, node: declaration.node, context, isConstant: false, isPartial: false };
  const inputs = inputsIn(file);
  if (!inputs) return undefined;
  const isPartial = inputs.node !== inputs.written.value || blocksOfType(file.body, 'include').length > 0;
  return { file, node: inputs.node, context, isConstant: true, isPartial };
}

/** The object in which a Terragrunt unit writes its own inputs. */
export function inputsIn(
  file: SourceFile,
): { readonly written: Attribute; readonly node: ObjectConstructor } | undefined {
  const written = attributeNamed(file.body, 'inputs');
  const node = written && objectIn(unwrap(written.value));
  return node && { written, node };
}

/** The entry that gives a group an input: its own, or else that of the defaults input. */
export function settingOf(group: NodeGroup, name: string): Setting | undefined {
  const own = group.entry?.value;
  const defaults = own && isMapping(own) && !own.entries.has(name) ? defaultsOf(group) : undefined;
  const holder = defaults ? holderBehind(group, defaults, undefined) : holderOf(group);
  const entry = holder && entryNamed(holder.node, name);
  return entry && { name, holder, entry };
}

/** Whether taking a setting away leaves the module's own default, and uncovers no other value. */
export function isOnlySetting(group: NodeGroup, { name, holder }: Setting): boolean {
  const own = holderOf(group);
  return !holder.isPartial && (!own || !isSameNode(own, holder) || hasNoDefault(group, name));
}

/** Every group, in any root or environment, that one holder sets up. */
export const groupsHeldBy = groupFinder((group) => [holderOf(group) ?? []].flat());

const takersByInput = new Map<string, typeof groupsHeldBy>();

/** Every group, in any root or environment, that takes an input from one entry. */
export function groupsTaking({ name, holder }: Setting, context: FixContext): NodeGroup[] {
  const find = obtain(takersByInput, name, () => groupFinder((group) => [settingOf(group, name)?.holder ?? []].flat()));
  return find(holder, context);
}

/** Undefined if that would uncover another value for any of the groups that take it. */
export function deletionOf(setting: Setting, takers: readonly NodeGroup[]): Rewrite | undefined {
  const { holder, entry } = setting;
  const canGo = takers.every((each) => isOnlySetting(each, setting));
  return canGo ? new Rewrite().remove(holder.file, holder.node, entry) : undefined;
}

/** `collection` is the map that the object is taken from, whose own way to the module counts too. */
function holderBehind(group: NodeGroup, value: Value, collection: Value | undefined): GroupText | undefined {
  const path = usersPath(value);
  const stops = [...path, ...(collection ? usersPath(collection) : [])];
  const site = path[0]?.site;
  const node = site && objectIn(site.node);
  if (!site || !node || node.damaged || !stops.every((step) => isTransparent(group, step))) return undefined;
  const isConstant =
    isTerragruntFile(site.file.path) || stops.some(({ step }) => step === 'var-file' || step === 'default');
  return {
    file: site.file,
    node,
    context: group.evaluation.contextAt(site),
    isConstant,
    isPartial: node !== site.node,
  };
}

/** An object constructor, or the one that has the last word in a `merge`. */
export function objectIn(node: Node): ObjectConstructor | undefined {
  const last = node.kind === 'call' && calledName(node) === 'merge' && !node.expandLast ? node.args.at(-1) : undefined;
  const candidate = last ? unwrap(last) : node;
  return candidate.kind === 'object' ? candidate : undefined;
}

/** A type would drop or refuse a changed set of keys, and another reader would see it. */
function isTransparent({ evaluation, kind }: NodeGroup, step: UsersStep): boolean {
  const { node, file, module: address } = step.site;
  if (step.step === 'output' || node.kind === 'conditional') return false;
  if (step.step !== 'variable' && step.step !== 'local') return true;
  const type = node.kind === 'block' ? attributeNamed(node.body, 'type') : undefined;
  if (type && spanText(file, type.value) !== 'any') return false;
  const module = evaluation.moduleAt(address);
  return module !== undefined && onlyGroupsRead(module.node, nameOfStep(step) ?? '', kind.type);
}

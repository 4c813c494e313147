// Text that several environments or callers share gets its copy only in those whose inputs were edited, by a new variable.
import { basename } from '../../../files/paths';
import type { EditedText } from '../../../plan/edited-text';
import { blockText, objectText, parentOf } from '../../../rewrite/hcl-text';
import type { EntryContainer, Rewrite } from '../../../rewrite/rewrite';
import { isIdentifier } from '../../../syntax/native/characters';
import { contains } from '../../../syntax/spans';
import type { Expression } from '../../../syntax/tree';
import { nodesAt } from '../../../syntax/walk';
import { isUnitCall } from '../../../terraform/address';
import { isWithin, type CallDeclaration } from '../../../terraform/declarations';
import { isConfigurationFile, isOverrideFile, isTerragruntFile, isVarFile } from '../../../terraform/file-kinds';
import { groupBy, uniqueBy } from '../../../text/grouping';
import { isPerInstance } from '../../common/expression-text';
import { inputsIn } from '../../common/known-modules/group-text';
import { canDeclare, declareVariable } from '../../common/new-variable';
import { labelsOf, type CopyNaming } from './names';
import { moduleHolding, type Side } from './pieces';

/** One block, or entries of maps in one module. */
export function canBeSwitched([first, ...others]: readonly Side[]): boolean {
  if (first?.node.kind === 'block') return others.length === 0;
  const module = first && moduleHolding(first);
  return (
    module !== undefined &&
    [first, ...others].every((each) => each && moduleHolding(each) === module && fitsLocal(each))
  );
}

/** An entry whose text would mean the same in a local. */
function fitsLocal({ file, node }: Side): boolean {
  // An override file takes no new local, and Terragrunt's have no variables.
  if (!isConfigurationFile(basename(file.path)) || isOverrideFile(basename(file.path))) return false;
  const around = nodesAt(file.body, node.start);
  const isInPlainBlock = around.some((each) => each.kind === 'block' && ['module', 'locals'].includes(each.type.text));
  const isInLoop = around.some(({ kind }) => kind === 'for');
  return (
    node.kind === 'object-item' && node.key.kind === 'literal' && isInPlainBlock && !isInLoop && !isPerInstance(node)
  );
}

/** What the copy is called among a module's own names. */
function identifierOf(side: Side, naming: CopyNaming): string {
  return labelsOf(side, naming)?.copy.replaceAll('"', '').replace(/\W/g, '_') ?? '';
}

export function switchFor(side: Side, naming: CopyNaming): string {
  return `enable_${identifierOf(side, naming)}`;
}

/** Declares the variable in the side's module, and sets it in each edited file. False unless those are all of inputs. */
export function addSwitch(rewrite: Rewrite, name: string, side: Side, edits: readonly EditedText[]): boolean {
  const { definition, call } = moduleHolding(side) ?? {};
  if (!definition || !canDeclare(definition, name)) return false;
  const description = 'Adds the node group that supersedes the old one.';
  declareVariable(rewrite, definition, { name, description, type: 'bool', fallback: 'false' });
  for (const edit of uniqueBy(edits, ({ file }) => file.path)) {
    const inputs = inputsAround(edit, call?.declaration);
    if (!inputs) return false;
    // Set apart, a long name leaves the alignment of the other lines alone.
    if (inputs === edit.file) rewrite.addBlock(edit.file, edit.file, `${name} = true`);
    else rewrite.add(edit.file, inputs, name, 'true');
  }
  return true;
}

function inputsAround(edit: EditedText, call: CallDeclaration | undefined): EntryContainer | undefined {
  const { file } = edit;
  if (isVarFile(file.path)) return file;
  if (call && !isUnitCall(call)) return isWithin(edit, call) ? call.node : undefined;
  const inputs = isTerragruntFile(file.path) ? inputsIn(file) : undefined;
  return inputs && isWithin(edit, { file, node: inputs.written }) ? inputs.node : undefined;
}

/** Puts an entry's copy in a local that is empty without the variable. `mergeCopies` adds that to the map. */
export function addSwitchedEntry(rewrite: Rewrite, side: Side, copy: string, name: string, naming: CopyNaming): void {
  const { file, node } = side;
  const around = file.body.blocks.find((each) => contains(each, node));
  const local = `${identifierOf(side, naming)} = var.${name} ? ${objectText([copy])} : {}`;
  rewrite.addBlock(file, file, blockText('locals', [local]), around);
}

/** False if a name that a local needs is taken, or is none. */
export function mergeCopies(rewrite: Rewrite, sides: readonly Side[], naming: CopyNaming): boolean {
  const entries = sides.filter(({ node }) => node.kind !== 'block');
  for (const ofMap of groupBy(entries, parentOf)) {
    const locals = ofMap.map((each) => `local.${identifierOf(each, naming)}`);
    rewrite.surround(ofMap[0].file, parentOf(ofMap[0]) as Expression, 'merge(', `, ${locals.join(', ')})`);
  }
  const names = entries.map((each) => identifierOf(each, naming));
  const isFree = (name: string): boolean =>
    isIdentifier(name) && !moduleHolding(entries[0] as Side)?.definition.locals.has(name);
  return new Set(names).size === names.length && names.every(isFree);
}

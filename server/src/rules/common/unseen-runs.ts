// One text also serves callers, units and var files that are out of sight. No trial covers those, so a fix may not
// rest on what could be otherwise there.
import { basename, dirname } from '../../files/paths';
import { isUsersStep, type UsersStep } from '../../instances/places';
import type { NodeGroup } from '../../pools/node-group';
import type { Node, SourceFile } from '../../syntax/tree';
import { nodesAt, spanText } from '../../syntax/walk';
import { Address } from '../../terraform/address';
import { isWithin, type Declared } from '../../terraform/declarations';
import { automaticVarFiles, isConfigurationFile, isTerragruntFile, isVarFile } from '../../terraform/file-kinds';
import { holdsFile } from '../../terraform/module-definition';
import { ancestryOf, type Trace } from '../../values/trace';

const SET_BY_RUN = /^(?:(?:terraform|tofu)\.workspace|feature\.|get_env\()/;
const SET_BY_CALLER = /^path\.(?:root|cwd)/;
/** Terragrunt answers these for the unit that includes the file. */
const SET_BY_UNIT = /^(?:get_|find_in_|path_relative_|read_|values\.|dependency\.)/;

/** Whether a file is part of a called module, or one that units include. */
function isShared(file: SourceFile, { evaluation: { tree, project } }: NodeGroup): boolean {
  if (isTerragruntFile(file.path)) return dirname(file.path) !== project.root.workingFolder;
  return tree.nodes.some(({ address, definition }) => !address.equals(Address.ROOT) && holdsFile(definition, file));
}

/** Whether some of the edits need not reach every caller, unit or environment that `file` serves. */
export function isEditedForSome(file: SourceFile, group: NodeGroup, edits: readonly Declared<Node>[]): boolean {
  if (!isShared(file, group))
    return isConfigurationFile(basename(file.path)) && edits.some((edit) => isPassedByName(edit.file.path));
  return edits.some(({ file: { path, body }, node }) => {
    if (isTerragruntFile(file.path) || isTerragruntFile(path)) return path !== file.path;
    // A caller may override a default.
    const isDefault = nodesAt(body, node.start).some((each) => each.kind === 'block' && each.type.text === 'variable');
    return isDefault || isVarFile(path) || dirname(path) !== dirname(file.path);
  });
}

function isPassedByName(path: string): boolean {
  return isVarFile(path) && automaticVarFiles([basename(path)]).length === 0;
}

/** The call of Terragrunt's that reads a file, if some text is in one. Its path has a part in all that is read. */
export function readAround({ file, node }: Declared<Node>): Node | undefined {
  return nodesAt(file.body, node.start).find((each) => each.kind === 'call' && each.name.text.startsWith('read_'));
}

/**
 * Whether any of these steps may give another value in another run of `file`. A variable does not count if its value is
 * written around one of `exempt`.
 */
export function restsOnInputs(
  steps: Iterable<Trace>,
  file: SourceFile,
  group: NodeGroup,
  exempt: readonly Declared<Node>[],
): boolean {
  const hasCallers = isShared(file, group);
  const isIncluded = hasCallers && isTerragruntFile(file.path);
  const isInput = ({ step, site }: UsersStep): boolean =>
    step === 'var-file' ||
    (step === 'variable' &&
      (isIncluded || site.module.equals(Address.ROOT) || dirname(site.file.path) === dirname(file.path)));
  const isExempt = (input: Trace): boolean =>
    [...ancestryOf(input)].some(({ site }) => site && exempt.some((text) => isWithin(text, site)));
  const own = [...steps].filter(isUsersStep);
  // A run that reads another var file in this one's place gets neither the edit nor the switch beside it.
  const reads = new Set(own.flatMap(({ site }) => readAround(site) ?? []));
  const isFileExempt =
    hasCallers && !isIncluded && reads.size === 1 && exempt.some((each) => isVarFile(each.file.path));
  return own.some((each) => {
    const { step, site } = each;
    if (step !== 'reference' && site.node.kind !== 'call') return isInput(each) && !isExempt(each);
    const text = spanText(site.file, site.node);
    if (isFileExempt && readAround(site)) return false;
    return SET_BY_RUN.test(text) || (hasCallers && (isIncluded ? SET_BY_UNIT : SET_BY_CALLER).test(text));
  });
}

import type { Attribute, SourceFile } from '../syntax/tree';
import { isUnitCall } from '../terraform/address';
import {
  contentsOf,
  mayBeHalfTyped,
  type CallDeclaration,
  type Contents,
  type Declared,
} from '../terraform/declarations';
import { syntaxProblems } from '../terraform/module-definition';
import { wholeFile, type Problem } from '../terraform/problem';
import type { Loader } from './loader';

/** With no entry in sight, one may still be in half-typed text (`doubtful`) or in an unreadable file (`hidden`). */
export type InputEntry = Declared<Attribute> | 'doubtful' | 'hidden';

/** One source of values for a root's variables, such as a var file. */
export interface InputLayer {
  readonly files: readonly SourceFile[];
  readonly problems: readonly Problem[];
  entryFor(variable: string): InputEntry | undefined;
}

export function varFileLayer(loader: Loader, path: string): InputLayer {
  const missing: Problem = { kind: 'unreadable', ...wholeFile(path), message: 'This var file does not exist.' };
  const loaded = loader.file(path) ?? { problem: missing };
  if ('problem' in loaded) return { files: [], problems: [loaded.problem], entryFor: () => 'hidden' };
  return layerOf(loaded.file);
}

export function layerOf(file: SourceFile): InputLayer {
  const contents = contentsOf(file, file.body);
  return { files: [file], problems: syntaxProblems(file), entryFor: (variable) => entryIn(contents, variable) };
}

function entryIn(contents: Contents, variable: string): InputEntry | undefined {
  return contents.attributes.get(variable) ?? (mayBeHalfTyped(contents, variable) ? 'doubtful' : undefined);
}

/** A root's inputs set the variables of the module that Terraform is run on, which for a unit is its source. */
export function takesRootInputs(call: CallDeclaration | undefined): boolean {
  return !call || isUnitCall(call);
}

/** What sets a variable of a module, if anything does. A root's inputs beat what Terragrunt passes. */
export function setterOf(
  variable: string,
  call: CallDeclaration | undefined,
  inputs: Pick<InputLayer, 'entryFor'>,
): { readonly by: 'root' | 'call'; readonly entry: InputEntry | undefined } {
  const entry = takesRootInputs(call) ? inputs.entryFor(variable) : undefined;
  return call && !entry ? { by: 'call', entry: entryIn(call.contents, variable) } : { by: 'root', entry };
}

/** Layers as one, given weakest first. A layer that cannot be read may set anything, so it hides the weaker ones. */
export function stacked(layers: readonly InputLayer[]): InputLayer {
  return {
    files: layers.flatMap(({ files }) => files),
    problems: layers.flatMap(({ problems }) => problems),
    entryFor(variable) {
      const entries = layers.map((layer) => layer.entryFor(variable));
      const strongest = entries.findLast((entry) => entry !== undefined && entry !== 'doubtful');
      return typeof strongest === 'object' ? strongest : (entries.find((entry) => entry === 'doubtful') ?? strongest);
    },
  };
}

export const NO_INPUTS = stacked([]);

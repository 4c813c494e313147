// The values that come from where Terraform is run, and not from the text.
import { relative } from '../files/paths';
import type { ModuleNode } from '../project/module-tree';
import { isNullOrEmptyText } from '../values/blanks';
import { STRING } from '../values/types';
import { unknown } from '../values/unknown';
import { string, type Value } from '../values/value';
import type { Evaluation } from './evaluation';

const WORKSPACE = 'terraform.workspace';

function pathValue({ project }: Evaluation, { definition }: ModuleNode, name: string): Value | undefined {
  const folder = project.root.moduleFolder ?? project.root.workingFolder;
  if (name === 'module' && definition.owner !== 'described') return string(relative(folder, definition.folder));
  if (name === 'cwd') return string(folder);
  return name === 'root' ? string('.') : undefined;
}

function workspaceValue({ environment: { workspace } }: Evaluation, name: string): Value | undefined {
  if (name !== 'workspace' && name !== 'env') return undefined;
  if (workspace !== undefined) return string(workspace);
  const input = unknown({ kind: 'input', path: WORKSPACE }, WORKSPACE, STRING);
  return {
    ...input,
    excludes: isNullOrEmptyText,
  };
}

export function surroundingValue(
  evaluation: Evaluation,
  node: ModuleNode,
  kind: 'path' | 'terraform',
  name: string,
): Value | undefined {
  return kind === 'path' ? pathValue(evaluation, node, name) : workspaceValue(evaluation, name);
}

import { editsIn } from '../../comparison/blame';
import { holdersAt, keyPathAt, type Holder, type TextEdit } from '../../comparison/edited-text';
import type { Fix } from '../../fixes/fix';
import { isCopyable, sourceOf } from '../../fixes/hcl-text';
import { entryNamed, Rewrite, type EntryContainer } from '../../fixes/rewrite';
import { usersPath } from '../../model/places';
import { referencesIn } from '../../syntax/references';
import type { Node, SourceFile } from '../../syntax/tree';
import { childrenOf, nodesAt } from '../../syntax/walk';
import type { Declared } from '../../workspace/declarations';
import type { Evaluation } from '../../workspace/evaluation';
import { dirname } from '../../workspace/paths';
import type { EditDetail } from './occurrences';

/** Undoes the edit that a finding sits on, and nothing else. */
export function restoreFix({ comparison, blame }: EditDetail): Fix | undefined {
  const { evaluation } = comparison.after;
  const origin = (blame.chain.at(-1) ?? blame.chain[0]).difference;
  const removed = (origin.before ? usersPath(origin.before) : []).map(({ site }) => ({
    file: site.context.file,
    node: site.node,
  }));
  const isWithin = (inner: TextEdit, outer: TextEdit): boolean =>
    inner.file === outer.file && inner.node.start >= outer.node.start && inner.node.end <= outer.node.end;
  const { edit } = blame;
  // With several edits behind one value, undoing one of them need not bring the old value back.
  const isOnlyEdit =
    edit &&
    editsIn(comparison)
      .behind(origin.after)
      .every((other) => isWithin(edit, other) || !other.earlier);
  const rewrite =
    (isOnlyEdit && undo(edit, evaluation)) || removed.map((each) => putBack(each, evaluation)).find((each) => each);
  return rewrite?.toFix('restore-baseline-value', "Restore the baseline's value", 'manual');
}

function undo({ file, node, earlier }: TextEdit, evaluation: Evaluation): Rewrite | undefined {
  if (!earlier) {
    const around = nodesAt(file.body, node.start);
    const container = around[around.indexOf(node) - 1];
    // A local or a default that is new is referred to, and cannot just go.
    const isNeeded = container?.kind === 'block' && ['locals', 'variable', 'output'].includes(container.type.text);
    if (isNeeded || (container && container.kind !== 'block' && container.kind !== 'object')) return undefined;
    return new Rewrite().remove(file, container ?? file, node);
  }
  // A block or an object holds other edits too.
  if (node.kind === 'block' || earlier.node.kind === 'block' || node.value.kind === 'object') return undefined;
  if (!fitsNow({ file: earlier.file, node: earlier.node.value }, evaluation)) return undefined;
  return new Rewrite().replaceExpression(file, node.value, sourceOf(earlier.file, earlier.node.value));
}

/** Writes an argument, entry or nested block of the baseline back where it stood. */
function putBack({ file: earlierFile, node }: Declared<Node>, evaluation: Evaluation): Rewrite | undefined {
  const file = filesOf(evaluation).find(({ path }) => path === earlierFile.path);
  const path = keyPathAt(earlierFile, node.start);
  const name = path.at(-1);
  if (!file || name === undefined || !['attribute', 'object-item', 'block'].includes(node.kind)) return undefined;
  if (holdersAt(file, path).length > 0 || !fitsNow({ file: earlierFile, node }, evaluation)) return undefined;
  const [parent, another] = holdersAt(file, path.slice(0, -1));
  const container = path.length === 1 ? file : parent && !another ? containerIn(parent) : undefined;
  if (!container || entryNamed(container, name)) return undefined;
  if (node.kind === 'attribute' || node.kind === 'object-item')
    return new Rewrite().add(file, container, name, sourceOf(earlierFile, node.value));
  return path.length > 1 && 'body' in container
    ? new Rewrite().addBlock(file, container, sourceOf(earlierFile, node))
    : undefined;
}

function containerIn(holder: Holder): EntryContainer | undefined {
  if (holder.kind === 'block') return holder;
  const [value] = childrenOf(holder).slice(-1);
  return value?.kind === 'object' ? value : undefined;
}

function filesOf({ tree, varFiles }: Evaluation): SourceFile[] {
  return [...tree.nodes.flatMap(({ definition }) => definition.files), ...varFiles.files];
}

/** Whether old text can be copied, and all that it refers to is still declared. */
function fitsNow({ file, node }: Declared<Node>, { tree }: Evaluation): boolean {
  const module = tree.nodes.find(({ definition }) => definition.folder === dirname(file.path))?.definition;
  const isDeclared = ([root = '', name = '', third = '']: readonly string[]): boolean => {
    const table = { var: module?.variables, local: module?.locals, module: module?.calls }[root];
    if (root === 'var' || root === 'local' || root === 'module') return table?.has(name) ?? false;
    if (root === 'data') return module?.resources.has(`data.${name}.${third}`) ?? false;
    return !root.includes('_') || (module?.resources.has(`${root}.${name}`) ?? false);
  };
  return file.format === 'hcl' && isCopyable(file, node) && referencesIn(node).every(({ names }) => isDeclared(names));
}

// Edits of what a Terragrunt unit's evaluation leaves out, where a node group may rest on that.
import { WATCHED_TYPES, type Comparison } from '../../pools/comparison';
import { groupHoldersIn, mayHoldGroups } from '../../pools/group-inputs';
import { soundsLikeGroupModule } from '../../pools/opaque-modules';
import { referringPartsOf } from '../../project/dependencies';
import type { LeftOut } from '../../project/left-out';
import { rootModuleOf, unitCallOf, type ModuleTree } from '../../project/module-tree';
import { CLUSTER_TYPE } from '../../providers/eks-cluster';
import { resourcesOfType } from '../../terraform/module-definition';
import { wholeFile } from '../../terraform/problem';
import { referencesIn } from '../../terraform/reference';
import { UNREADABLE_INPUTS } from '../../terragrunt/unit-call';
import { locate } from '../locations';
import type { Unseen } from '../results';

const MESSAGES: Record<LeftOut['why'], string> = {
  generated:
    'This edit changes generated text that is only partly known, and a node group may rest on it. Pass the values as inputs, or read the plan for this change.',
  'other-run':
    'This edit changes an input that the unit gets in another environment or only under apply, and a node group may rest on it. Read the plan of that run.',
};

export function leftOutEdits({ before, after, planner }: Comparison): Unseen[] {
  const [earlier = [], present = []] = [before, after].map((side) => side?.evaluation.project.root.leftOut);
  if (!before || earlier.length + present.length === 0) return [];
  const without = (all: readonly LeftOut[], others: readonly LeftOut[]): LeftOut[] =>
    all.filter((each) => !others.some((other) => nameOf(other) === nameOf(each) && other.term === each.term));
  const [added, removed] = [without(present, earlier), without(earlier, present)];
  const gone = removed.filter((each) => !added.some((other) => nameOf(other) === nameOf(each)));
  const edited = [...added, ...gone.map((each) => ({ ...each, at: wholeFile(each.at.file.path) }))];
  if (edited.length === 0) return [];

  const { tree } = after.evaluation.project;
  const call = after.evaluation.root.callsOf(unitCallOf(tree)?.name ?? '')?.instances[0];
  // An input that differs in the evaluated run too has been compared there.
  const isTold = ({ why, key = '' }: LeftOut): boolean =>
    why === 'other-run' &&
    [key.replace(/^var\./, ''), UNREADABLE_INPUTS].some((name) => call && planner.reads.isRewritten(call, name));
  const bears = bearingOnGroups(tree, [...earlier, ...present]);
  return edited
    .filter((each) => bears(each) && !isTold(each))
    .map(({ why, at }) => ({ ...locate(at), reason: 'file-not-read', message: MESSAGES[why] }));
}

function nameOf({ why, key, fileName }: LeftOut): string {
  return JSON.stringify([why, key, fileName]);
}

/** By references alone. Terraform's graph will not do, as it lacks what is left out. */
function bearingOnGroups(tree: ModuleTree, all: readonly LeftOut[]): (part: LeftOut) => boolean {
  const module = rootModuleOf(tree);
  const { locals, resources, calls } = module.definition;
  const isHolder = (key: string): boolean => {
    const [type = '', name = ''] = key.split('.');
    return type === 'module' ? soundsLikeGroupModule(`./${name}`) : WATCHED_TYPES.includes(type);
  };
  const behind = new Set([
    ...[...groupHoldersIn(module), ...resourcesOfType(module.definition, CLUSTER_TYPE)].map(({ key }) => key),
    ...[...module.children].flatMap(([name, child]) => (child.leadsToGroups ? `module.${name}` : [])),
    ...all.flatMap(({ key }) => (key !== undefined && isHolder(key) ? key : [])),
  ]);
  const hasGroups = behind.size > 0 || mayHoldGroups(tree);
  for (const key of behind) {
    const [kind, name = ''] = key.split('.');
    const local = kind === 'local' ? locals.get(name) : undefined;
    const parts = local ? [local.node] : referringPartsOf(kind === 'module' ? calls.get(name) : resources.get(key));
    for (const reference of parts.flatMap(referencesIn)) behind.add(reference.key);
    for (const used of all.flatMap((each) => (each.key === key && each.uses) || [])) behind.add(used);
  }
  // Of a source that is not at hand, or only described, we cannot tell what it refers to.
  const isRead = module !== tree.root && !module.description;
  const files = tree.nodes.flatMap((node) => (node === tree.root ? [] : node.definition.files));
  return ({ key, fileName }) => {
    if (fileName !== undefined) return hasGroups && files.some(({ text }) => text.includes(fileName));
    if (key === undefined || key.startsWith('module.')) return hasGroups;
    return behind.has(key) || (hasGroups && !isRead && key.startsWith('local.'));
  };
}

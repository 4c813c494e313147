// This change, defers this read, makes this unknown, replaces this group.
import { pathOf, type Site } from '../../values/trace';
import type { Deferral } from '../../plan/deferral';
import type { NodeGroup } from '../../pools/node-group';
import { headerOf, isUsersStep, type Remark } from '../../instances/places';
import type { Expression } from '../../syntax/tree';
import { nodesAt } from '../../syntax/walk';
import type { Awaited } from '../../project/dependencies';
import { isUsersFile } from '../../project/loader';
import type { Place } from '../../terraform/problem';
import type { ResourceInstance } from '../../instances/resource-instance';

export interface DeferredRead {
  readonly group: NodeGroup;
  readonly argument: string;
  /** The random resource whose keepers hold the read, when the argument does not hold it itself. */
  readonly random: ResourceInstance | undefined;
  readonly deferral: Deferral;
}

/** What the user would call the thing that is waited for: a whole module, if that is what they named. */
export function nameOfAwaited({ target, through, kind }: Awaited): string {
  const { node, declaration } = through;
  const written = declaration.file.text.slice(node.start, node.end);
  // depends_on waits for the whole module, even where it names one output.
  const call = /^module\.[\w-]+/.exec(written)?.[0];
  if (kind !== 'reference' && call && isUsersFile(declaration.file)) return call;
  return typeof target === 'string' ? target : target.address;
}

/** Where the user's text takes the attribute from the data source. */
export function siteOfRead({ source }: Deferral): (Site & { readonly node: Expression }) | undefined {
  const step = pathOf(source.trace).findLast((each) => each.step === 'selected' && each.site !== undefined);
  if (!step || !isUsersStep(step)) return undefined;
  const { context, node } = step.site;
  return node.kind === 'member' || node.kind === 'index' ? { context, node } : undefined;
}

/** An expression with the indexes and attributes that follow it. */
export function wholeTraversal({ context, node }: Site): Expression | undefined {
  const around = nodesAt(context.file.body, node.start);
  return around.find(
    (each): each is Expression => each.start === node.start && ['member', 'index', 'splat'].includes(each.kind),
  );
}

export function placeOfRead({ group, deferral }: DeferredRead): Place {
  const site = siteOfRead(deferral);
  if (site) return { file: site.context.file, span: wholeTraversal(site) ?? site.node };
  const { declaration, node } = deferral.awaited.through;
  return isUsersFile(declaration.file) ? { file: declaration.file, span: node } : group.declaredAt;
}

export function chainOf({ group, argument, random, deferral }: DeferredRead): Remark[] {
  const { target, through, kind } = deferral.awaited;
  const waiting =
    kind === 'module-depends_on' ? `Every data source in ${through.declaration.key}` : through.declaration.key;
  const written = (random ?? group.resource).body.contents.attributes.get(random ? 'keepers' : argument);
  const remarks: (Remark | undefined)[] = [
    typeof target === 'string'
      ? undefined
      : { ...headerOf(target.declaration), message: 'This changes, even if only in a tag.' },
    { file: through.declaration.file, span: through.node, message: `${waiting} waits for it here.` },
    ...deferral.reads
      .toReversed()
      .map(({ declaration }) => ({ ...headerOf(declaration), message: 'So this is read only at apply.' })),
    written && {
      file: written.file,
      span: written.node.name,
      message: random ? 'So these are unknown, and a new random value is planned.' : 'So this is unknown in the plan.',
    },
    { ...group.declaredAt, message: 'So this node group is replaced.' },
  ];
  return remarks.filter((remark): remark is Remark => remark !== undefined && isUsersFile(remark.file));
}

// Where a change is reported: on the edit that starts it, however far upstream that is.
import { headerOf } from '../instances/places';
import type { Declaration } from '../terraform/declarations';
import { isUsersFile } from '../project/loader';
import type { ModuleInstance } from '../instances/module-instance';
import type { Place } from '../terraform/problem';
import type { ResourceInstance } from '../instances/resource-instance';
import { addressOf } from '../terraform/address';
import { editedDifferences, type Difference, type ResourceChange } from './change';
import type { Comparison, PlannedChange } from '../pools/comparison';
import { EditFinder, placeOfHolder, type TextEdit } from './edited-text';
import { absenceOf } from './existence';

/** One difference on the way from a resource in scope back to the edit. */
export interface Link {
  readonly change: ResourceChange;
  readonly difference: Difference;
}

export interface Blame {
  readonly at: Place;
  readonly edit: TextEdit | undefined;
  /** From the blamed difference to the one that starts it all. */
  readonly chain: readonly [Link, ...Link[]];
}

const finders = new WeakMap<Comparison, EditFinder>();

export function editsIn(comparison: Comparison): EditFinder {
  let finder = finders.get(comparison);
  if (!finder) finders.set(comparison, (finder = new EditFinder(comparison.before?.evaluation)));
  return finder;
}

/** A resource's header, or that of the user's call which leads to it. */
export function declarationOf(instance: ResourceInstance): Place {
  return headerOf(instance.module.usersCall()?.declaration ?? instance.declaration);
}

export function blame(comparison: Comparison, change: PlannedChange, difference: Difference): Blame {
  const chain: [Link, ...Link[]] = [{ change, difference }];
  for (let next = difference.upstream?.change; next && !chain.some((link) => link.change === next);) {
    // The gravest difference is what replaces the resource; any that is sure will do to defer a read.
    const [cause] = difference.standing ? next.differences : editedDifferences(next);
    if (!cause) break;
    chain.push({ change: next, difference: cause });
    next = cause.upstream?.change;
  }
  const edits = editsIn(comparison);
  const origin = chain.at(-1) as Link;
  const instance = origin.change.after as ResourceInstance;
  const upgrade = editedVersion(edits, instance.module);
  const [tightest] = chain.toReversed().flatMap((link) => edits.behind(link.difference.after));
  const edit = upgrade && !isTight(tightest) ? upgrade : tightest;
  if (edit) return { at: placeOfHolder(edit), edit, chain };
  const created = origin.difference.upstream?.change?.after;
  const fallback = created
    ? declarationOf(created)
    : (writtenArgument(instance, origin.difference) ?? declaredAt(origin.change, change));
  return { at: fallback, edit: undefined, chain };
}

/** An edit of a whole map of groups says less than one of the module's version. */
function isTight(edit: TextEdit | undefined): boolean {
  return edit !== undefined && edit.node.kind !== 'block' && edit.node.value.kind !== 'object';
}

function declaredAt(origin: ResourceChange, change: PlannedChange): Place {
  return origin === change && change.group ? change.group.declaredAt : declarationOf(origin.after as ResourceInstance);
}

function writtenArgument({ declaration }: ResourceInstance, { argument }: Difference): Place | undefined {
  const written = declaration.contents.attributes.get(argument) ?? declaration.lifecycle.attributes.get(argument);
  return written && isUsersFile(written.file) ? placeOfHolder(written) : undefined;
}

/** The edit of `version` or `source` in the nearest call above a module that has one. */
function editedVersion(edits: EditFinder, module: ModuleInstance): TextEdit | undefined {
  for (let { call } = module; call; { call } = call.parent) {
    const written = ['version', 'source'].flatMap((name) => call?.declaration.contents.attributes.get(name) ?? []);
    const edit = written
      .filter(({ file }) => isUsersFile(file))
      .map((each) => edits.of(each))
      .find((each) => each?.earlier);
    if (edit) return edit;
  }
  return undefined;
}

/** Where to report an instance that is gone: on what leaves it out, or else where its block stood. */
export function blameRemoval(comparison: Comparison, before: ResourceInstance): Place {
  const { refactorings, after } = comparison.planner.pairing;
  const { module, declaration, source } = absenceOf(refactorings.destination(addressOf(before)), after);
  const edits = editsIn(comparison);
  const edit = edits.behind(source, true)[0] ?? editedVersion(edits, module);
  if (edit) return placeOfHolder(edit);
  const holder = module.usersCall()?.declaration ?? declaration;
  return holder ? headerOf(holder) : formerPlace(before.module.usersCall()?.declaration ?? before.declaration, module);
}

/** The block that now follows where a deleted one stood, or its module if the file is gone. */
function formerPlace(deleted: Declaration, module: ModuleInstance): Place {
  const { files } = module.definition;
  const same = files.find(({ path }) => path === deleted.file.path);
  if (!same && module.call) return headerOf(module.call.declaration);
  const file = same ?? files.find(({ path }) => path.endsWith('/main.tf')) ?? files[0] ?? deleted.file;
  const position = file.path === deleted.file.path ? deleted.file.body.blocks.indexOf(deleted.node) : 0;
  const node = file.body.blocks[position] ?? file.body.blocks.at(-1);
  return node ? headerOf({ file, node }) : { file, span: { start: 0, end: 0 } };
}

// Where a change is reported: on the edit that starts it, however far upstream that is.
import type { ModuleInstance } from '../instances/module-instance';
import { declarationOf, headerOf, placeOfHolder } from '../instances/places';
import type { ResourceInstance } from '../instances/resource-instance';
import type { Address } from '../terraform/address';
import { MODULE_ARGUMENTS, type Declaration } from '../terraform/declarations';
import { isUsersFile, wholeFile, type Place } from '../terraform/problem';
import { cached } from '../text/caching';
import type { Difference, Link, ResourceChange } from './change';
import { EditFinder, type EditedText } from './edited-text';
import { absenceOf, type Absence } from './existence';
import type { Planner } from './planner';
import { asWritten, type StoredInstance } from './prior-state';

export interface Blame {
  readonly at: Place;
  readonly edit: EditedText | undefined;
  /** From the blamed difference to the one that starts it all. */
  readonly chain: readonly [Link, ...Link[]];
}

export const editsIn = cached(({ pairing }: Planner) => new EditFinder(pairing.prior.source));

/** `declaredAt` is the place to fall back on when no edit and no argument can be found. */
export function blame(planner: Planner, change: ResourceChange, difference: Difference, declaredAt: Place): Blame {
  const linkOf = (owner: ResourceChange, cause: Difference): Link => ({
    change: owner,
    difference: cause,
    upstream: cause.upstream?.[0],
  });
  let origin = linkOf(change, difference);
  const chain: [Link, ...Link[]] = [origin];
  for (let next; (next = origin.upstream?.change) && !chain.some((link) => link.change === next);) {
    const cause = origin.upstream?.causes?.find(({ standing }) => difference.standing || !standing);
    if (!cause) break;
    chain.push((origin = linkOf(next, cause)));
  }
  const edits = editsIn(planner);
  const instance = origin.change.after as ResourceInstance;
  const upgrade = editedVersion(edits, instance.module);
  // A generated block that is gone has no value left, so what leaves it out is to blame.
  const omitting = origin.difference.after ? [] : instance.body.forEachsOf(origin.difference.path.top);
  const tightest = edits.tightestBehind([...omitting, ...chain.toReversed().map((link) => link.difference.after)]);
  const edit = upgrade && !isTight(tightest) ? upgrade : tightest;
  if (edit) return { at: placeOfHolder(edit), edit, chain };
  const { after: created, before: removed, address } = origin.upstream?.change ?? {};
  if (created) return { at: declarationOf(created), edit, chain };
  if (removed && address) return { at: blameRemoval(planner, removed, address), edit, chain };
  const declared = origin.change === change ? declaredAt : declarationOf(instance);
  return { at: writtenArgument(instance, origin.difference) ?? declared, edit, chain };
}

/** An edit of a whole map of groups says less than one of the module's version. */
function isTight(edit: EditedText | undefined): boolean {
  return edit !== undefined && edit.node.kind !== 'block' && edit.node.value.kind !== 'object';
}

function writtenArgument({ declaration }: ResourceInstance, { path }: Difference): Place | undefined {
  const argument = path.dotted;
  const written = declaration.contents.attributes.get(argument) ?? declaration.lifecycle.attributes.get(argument);
  return written && isUsersFile(written.file) ? placeOfHolder(written) : undefined;
}

/** The edit of `version` or `source` in the nearest call above a module that has one. */
function editedVersion(edits: EditFinder, module: ModuleInstance): EditedText | undefined {
  for (const { declaration } of module.callsAbove) {
    const written = MODULE_ARGUMENTS.flatMap((name) => declaration.contents.attributes.get(name) ?? []);
    const edit = written
      .filter(({ file }) => isUsersFile(file))
      .map((each) => edits.of(each))
      .find((each) => each?.earlier);
    if (edit) return edit;
  }
  return undefined;
}

/** Where to report an instance that is gone: on what leaves it out, or else where its block stood. */
export function blameRemoval(planner: Planner, stored: StoredInstance, address: Address): Place {
  const [absence, edits, before] = [absenceOf(address, planner.pairing.after), editsIn(planner), asWritten(stored)];
  const edit = edits.tightestBehind([absence.source], true) ?? editedVersion(edits, absence.module);
  return edit ? placeOfHolder(edit) : placeOfAbsence(absence, before?.module.usersBlock(before.declaration));
}

/** The block that lacks an instance; or the one that now follows where a deleted one stood; or else its module. */
export function placeOfAbsence({ module, declaration }: Absence, deleted: Declaration | undefined): Place {
  const holder = module.usersBlock(declaration);
  if (holder) return headerOf(holder);
  const { files } = module.definition;
  const same = files.find(({ path }) => path === deleted?.file.path);
  if (!same && module.call) return headerOf(module.call.declaration);
  const file = same ?? files.find(({ path }) => path.endsWith('/main.tf')) ?? files[0];
  if (!file) return wholeFile(module.definition.folder);
  const position = file.path === deleted?.file.path ? deleted.file.body.blocks.indexOf(deleted.node) : 0;
  const node = file.body.blocks[position] ?? file.body.blocks.at(-1);
  return node ? headerOf({ file, node }) : { file, span: { start: 0, end: 0 } };
}

// Edits of module calls that may reach a node group, and that the planner could not follow to their end.
import type { CallInstance, ModuleInstance } from '../instances/module-instance';
import { headerOf, type Remark } from '../instances/places';
import { editsIn, formerPlace } from '../plan/blame';
import { placeOfHolder } from '../plan/edited-text';
import { absenceOf } from '../plan/existence';
import type { Planner } from '../plan/planner';
import type { Description } from '../project/module-catalog';
import type { ModuleNode } from '../project/module-tree';
import type { Address } from '../terraform/address';
import { literalString, type Declaration } from '../terraform/declarations';
import { isUsersFile, type Place } from '../terraform/problem';
import { listed } from '../text/words';
import type { Comparison } from './comparison';
import { soundsLikeGroupCall } from './opaque-modules';

export interface UnseenCall extends Remark {
  readonly reason: 'module-not-followed' | 'input-not-described' | 'release-not-known';
}

const INSTALL = 'Run "terraform init", so that Steadyplan can read the module';
const READ_PLAN = 'Read the plan for this change';

export function unseenCalls({ planner }: Comparison): UnseenCall[] {
  const { prior, after } = planner.pairing;
  const isSuspect = ({ definition, unfollowed, children }: ModuleNode): boolean =>
    [...definition.calls.values()].some((call) =>
      unfollowed.has(call.name) ? soundsLikeGroupCall(call) : children.get(call.name)?.description,
    );
  if (![after, prior.source].some((side) => side?.tree.nodes.some(isSuspect))) return [];

  return planner.pairing
    .earlierCalls()
    .values()
    .flatMap(({ address, stored }): UnseenCall | UnseenCall[] => {
      const present = after.instancesOfCall(address).find(({ call }) => call.address.equals(address));
      // What we see on one side only, the planner reports group by group, unless it is the side with no groups.
      const isHidden =
        [stored, present].some((each) => each && !each.module && soundsLikeGroupCall(each.call.declaration)) &&
        !stored.module?.node.leadsToGroups;
      if (!present) return isHidden ? goneCall(planner, stored, address) : [];
      if (isHidden) return editedCall(planner, stored, present);
      return present.module?.node.description &&
        present.module.node.leadsToGroups &&
        isUsersFile(present.call.declaration.file)
        ? pastDescription(planner, present, present.module)
        : [];
    });
}

/** What is taken for granted about the releases of known modules. */
export function assumptionsOf({ planner }: Comparison): Remark[] {
  return planner.pairing.after.tree.nodes.flatMap(({ description, caller, leadsToGroups }) => {
    if (!description || !caller || !leadsToGroups || !isUsersFile(caller.call.file)) return [];
    const written = literalString(caller.call.contents, 'version');
    const { name, oldest, newest, doubt } = description;
    if (oldest === newest && !doubt) return [];
    const releases = oldest === newest ? newest : `one of ${oldest} to ${newest}`;
    const subject = written === undefined ? `The release of ${name}` : JSON.stringify(written);
    return { ...placeOfArgument(caller.call, 'version'), message: `${subject} is taken as ${releases}.` };
  });
}

function goneCall(planner: Planner, stored: CallInstance, address: Address): UnseenCall | [] {
  const { moves, after } = planner.pairing;
  if (moves.removalOf(address)?.destroys === false) return [];
  const { module, declaration } = absenceOf(address, after);
  const holder = module.usersCall()?.declaration ?? declaration;
  const message = `${stored.call.address} is gone, and may hold node groups that Steadyplan cannot see. If it was renamed, add a moved block. ${READ_PLAN}.`;
  return {
    ...(holder ? headerOf(holder) : formerPlace(stored.call.declaration, module)),
    reason: 'module-not-followed',
    message,
  };
}

function editedCall(planner: Planner, stored: CallInstance, present: CallInstance): UnseenCall | [] {
  const { reads } = planner;
  const { call } = present;
  const inputs = reads.editedInputs(present);
  const isOther = reads.isOtherModule(present);
  const waits = reads.waitsOf(present).length > 0;
  const mayGo = planner.relate(stored.call.presence, call.presence) !== 'same';
  if (inputs.length === 0 && !isOther && !waits && !mayGo) return [];
  const isUnknownRelease = [stored, present].some(
    (each) => each.call.parent.node.unfollowed.get(each.call.declaration.name)?.reason === 'unknown-release',
  );
  const edits = [...inputs, ...(isOther ? ['its source or version'] : []), ...(mayGo ? ['whether it exists'] : [])];
  const what =
    edits.length > 0
      ? `This edit changes ${listed(edits)} of ${call.address}`
      : `This edit changes something that ${call.address} waits for`;
  const advice = isOther ? `${READ_PLAN}, as the old and the new module cannot both be read` : INSTALL;
  return {
    ...placeOfEdit(planner, present, isOther ? [...inputs, 'version', 'source'] : inputs),
    reason: isUnknownRelease ? 'release-not-known' : 'module-not-followed',
    message: `${what}, which may hold node groups and is not followed. ${advice}.`,
  };
}

/** A description holds only the releases that we know, and only the inputs that we know to reach a group. */
function pastDescription(planner: Planner, present: CallInstance, { node, definition }: ModuleInstance): UnseenCall[] {
  const { reads } = planner;
  const { name, newest, doubt, harmlessInputs } = node.description as Description;
  const inputs = reads.editedInputs(present, (input) => !definition.variables.has(input) && !harmlessInputs.has(input));
  const found: UnseenCall[] = inputs.map((input) => ({
    ...placeOfEdit(planner, present, [input]),
    reason: 'input-not-described',
    message: `This edit changes ${input} of ${present.call.address}, and Steadyplan does not know what ${name} does with that. ${READ_PLAN}.`,
  }));
  const earlier = planner.pairing.predecessorOfCall(present)?.module?.node.description;
  if ((doubt ?? earlier?.doubt) === undefined || !reads.isOtherModule(present)) return found;
  const message = `This edit changes the release of ${name}, and ${doubt ?? earlier?.doubt}. Pin a release up to ${newest}, or update Steadyplan. ${READ_PLAN}.`;
  return [...found, { ...placeOfEdit(planner, present, ['version', 'source']), reason: 'release-not-known', message }];
}

/** The edited text behind the first of these arguments that has any, however far away that is written. */
function placeOfEdit(planner: Planner, instance: CallInstance, names: readonly string[]): Place {
  const [edit] = names.flatMap((name) => editsIn(planner).behind(instance.input(name)));
  const { parent, declaration } = instance.call;
  return edit ? placeOfHolder(edit) : placeOfArgument(parent.usersCall()?.declaration ?? declaration, names[0] ?? '');
}

function placeOfArgument(call: Declaration, name: string): Place {
  const written = call.contents.attributes.get(name);
  return written ? placeOfHolder(written) : headerOf(call);
}

// Edits of module calls that may reach a node group, and that the planner could not follow to their end.
import { printOfFile } from '../expressions/functions/file-paths';
import type { CallInstance } from '../instances/call-instance';
import { placeOfArgument, placeOfHolder, type Remark } from '../instances/places';
import { alterationsBehind, type Alteration } from '../plan/alterations';
import { editsIn, placeOfAbsence } from '../plan/blame';
import { absenceOf } from '../plan/existence';
import type { Planner } from '../plan/planner';
import type { CallEdit } from '../plan/reads';
import type { Description } from '../project/module-catalog';
import { lookupOf, type ModuleNode } from '../project/module-tree';
import { isUnitCall, type Address } from '../terraform/address';
import { MODULE_ARGUMENTS, type CallDeclaration } from '../terraform/declarations';
import { SETTINGS_FILE } from '../terraform/file-kinds';
import type { Place } from '../terraform/problem';
import { UNREADABLE_INPUTS } from '../terragrunt/unit-call';
import { listed } from '../text/words';
import { isAlwaysBlank } from '../values/blanks';
import { textsIn } from '../values/parts';
import { string, UNSET } from '../values/value';
import { bearsOnGroups, isNetworkOfGroups } from './bearing';
import type { Comparison } from './comparison';
import type { Configuration } from './configuration';
import { editedUnknownKeys } from './group-keys';
import { hiddenGroupCallsIn, soundsLikeGroupCall } from './opaque-modules';
import { waitFor } from './waiters';

export interface UnseenCall extends Remark {
  readonly reason: 'module-not-followed' | 'file-not-read' | 'input-not-described' | 'release-not-known';
  readonly alterations: () => readonly Alteration[];
}

const FETCH = 'Run "steadyplan fetch", so that Steadyplan can read the module';
const READ_PLAN = 'Read the plan for this change';

const WORDS: Partial<Record<CallEdit['kind'], string>> = {
  module: 'the source or version',
  instances: 'the count or for_each',
  provider: 'the AWS provider',
};

export function unseenCalls(comparison: Comparison): UnseenCall[] {
  const { planner } = comparison;
  const { prior, after } = planner.pairing;
  const isSuspect = (node: ModuleNode): boolean =>
    (node.leadsToGroups && node.definition.owner === 'installed') ||
    hiddenGroupCallsIn(node).length > 0 ||
    [...node.children].some(([name, child]) => isUnitCall({ name }) || isStandIn(child));
  if (![after, prior.source].some((side) => side?.tree.nodes.some(isSuspect))) return [];

  return planner.pairing
    .callsIn(({ definition }) => definition.owner !== 'described')
    .values()
    .flatMap(({ address, stored }): UnseenCall | UnseenCall[] => {
      const present = after.callAt(address);
      // What we see on one side only, the planner reports group by group, unless it is the side with no groups.
      const isHidden =
        [stored, present].some(
          (each) => each && !each.module && soundsLikeGroupCall(each.parent.node, each.declaration),
        ) && !stored.module?.node.leadsToGroups;
      if (!present) return isHidden ? goneCall(planner, stored, address) : [];
      if (isHidden || awaitsFetch(stored, present)) return editedCall(planner, stored, present);
      const bump = bumpedCheckout(planner, stored, present);
      if (bump) return bump;
      const node = present.module?.node;
      if (!node || !(node.leadsToGroups || isNetworkOfGroups(after.tree, node))) return [];
      if (!node.description) return unreadableInputs(planner, stored, present);
      const edit = { planner, stored, present, node, description: node.description };
      // An input may have both reasons.
      const inputs = new Map([...undescribedInputs(edit, comparison.after), ...waysToUndescribedGroups(edit)]);
      return [
        ...unreadableInputs(planner, stored, present),
        ...inputs.values(),
        ...undescribedKeys(edit),
        ...unknownRelease(edit),
      ];
    });
}

function isStandIn({ description, standsForAnyRelease = false }: ModuleNode): boolean {
  return description !== undefined || standsForAnyRelease;
}

/** One checkout stands for both releases, so comparing it with itself says nothing. */
function bumpedCheckout(planner: Planner, stored: CallInstance, present: CallInstance): UnseenCall | undefined {
  const sides = [stored, present].flatMap(({ module }) => module ?? []);
  if (!sides.some(({ node }) => node.standsForAnyRelease) || !planner.reads.isOtherModule(present)) return undefined;
  if (!sides.some(({ evaluation, node }) => bearsOnGroups(evaluation.tree, node))) return undefined;
  const message = `This edit changes the source or version of ${present.address}, and its checkout in ${SETTINGS_FILE} stands for only one of them. ${READ_PLAN}.`;
  return { ...editOf(planner, stored, present, MODULE_ARGUMENTS), reason: 'module-not-followed', message };
}

function goneCall(planner: Planner, stored: CallInstance, address: Address): UnseenCall | [] {
  const { moves, after } = planner.pairing;
  if (moves.forgets(address)) return [];

  const message = `${stored.address} is gone, and may hold node groups that Steadyplan cannot see. If it was renamed, add a moved block. ${READ_PLAN}.`;
  return {
    ...placeOfAbsence(absenceOf(address, after), stored.declaration),
    reason: 'module-not-followed',
    message,
    alterations: () => [{ name: stored.address.text }],
  };
}

function editedCall(planner: Planner, stored: CallInstance, present: CallInstance): UnseenCall | [] {
  const { reads } = planner;
  const edits = reads.editsOf(present);
  const isOther = edits.some(({ kind }) => kind === 'module');
  if (edits.length === 0 && reads.waitsOf(present).length === 0) return editedFileFor(planner, stored, present);

  const causes = [stored, present].map(
    ({ parent, declaration }) => parent.node.unfollowed.get(declaration.name)?.reason,
  );
  const what =
    edits.length > 0
      ? `This edit changes ${listed(edits.map(({ kind, names }) => WORDS[kind] ?? listed(names)))} of ${present.address}, which`
      : `This edit changes something that ${present.address} waits for. That module`;
  const [hidden = present] = [present, stored].filter((call) => !call.module && !canBeFetched(call));
  const advice = [stored, present].every((call) => call.module || canBeFetched(call))
    ? FETCH
    : isOther
      ? `${READ_PLAN}, as the old and the new module cannot both be read`
      : (wayToFollow(hidden.parent.node, hidden.declaration)?.advice ?? READ_PLAN);
  return {
    ...editOf(planner, stored, present, edits.length > 0 ? edits.flatMap(({ names }) => names) : ['depends_on']),
    reason: causes.includes('unknown-release') ? 'release-not-known' : 'module-not-followed',
    message: `${what} may hold node groups and is not followed. ${advice}.`,
  };
}

/** A module that is handed a path most likely reads the file. */
function editedFileFor(planner: Planner, stored: CallInstance, present: CallInstance): UnseenCall | [] {
  const printIn = ({ parent }: CallInstance, path: string): string => printOfFile(parent.evaluation.files, path);
  for (const name of present.inputNames()) {
    const paths = textsIn(present.input(name) ?? UNSET).filter((text) => /^[\w.-]+(?:\/[\w.-]+)+\.\w+$/.test(text));
    const path = paths.find((each) => printIn(stored, each) !== printIn(present, each));
    if (path === undefined) continue;
    const message = `This edit changes the file that ${name} names for ${present.address}, which may hold node groups and is not followed. ${READ_PLAN}.`;
    const alterations = (): Alteration[] => [
      {
        name: present.address.qualify(name),
        before: string(printIn(stored, path)),
        after: string(printIn(present, path)),
      },
    ];
    return { ...placeOfEdit(planner, present, [name]), reason: 'module-not-followed', message, alterations };
  }
  return [];
}

/** What would let us read the module of a call that is not followed, if anything. */
export function wayToFollow(
  from: ModuleNode,
  call: CallDeclaration,
): { readonly mend: 'fetch' | 'configure'; readonly advice: string } | undefined {
  const download = from.unfollowed.get(call.name)?.download;
  if (!download) return undefined;
  if (download.canBeFetched) return { mend: 'fetch', advice: FETCH };
  // What is installed for a unit lies in .terragrunt-cache, which is not read.
  const start = isUnitCall(call) ? 'Name' : 'Run "terraform init", or name';
  return {
    mend: 'configure',
    advice: `${start} a checkout of it in ${SETTINGS_FILE}, so that Steadyplan can read the module`,
  };
}

function unreadableInputs(planner: Planner, stored: CallInstance, unit: CallInstance): UnseenCall[] {
  if (!isUnitCall(unit.declaration)) return [];
  const message = `This edit changes inputs of the unit that cannot be read or that another run may pick, and they may reach a node group. ${READ_PLAN}.`;
  const edited = planner.reads.editedInputs(unit, (name) => name === UNREADABLE_INPUTS);
  return edited.length > 0 ? [{ ...editOf(planner, stored, unit, edited), reason: 'file-not-read', message }] : [];
}

/** Its groups are unknown one by one, which says nothing of how to let us see them. A known module has a notice. */
function awaitsFetch({ module: earlier }: CallInstance, present: CallInstance): boolean {
  return !!earlier?.node.leadsToGroups && !earlier.node.description && !present.module && canBeFetched(present);
}

function canBeFetched({ parent, declaration }: CallInstance): boolean {
  return lookupOf(parent.node, declaration).download?.canBeFetched === true;
}

/** One call of a known module, on both sides. */
interface DescribedCall {
  readonly planner: Planner;
  readonly stored: CallInstance;
  readonly present: CallInstance;
  readonly node: ModuleNode;
  readonly description: Description;
}

/** A description declares only the inputs that we know to reach a group, and lists those that we know not to. */
function undescribedInputs(edit: DescribedCall, configuration: Configuration): UnseenInput[] {
  const { planner, stored, present, node, description } = edit;
  // Terragrunt drops an input that the module does not declare.
  const isTaken = (by: Description, input: string): boolean =>
    !isUnitCall(present.declaration) || (input !== UNREADABLE_INPUTS && by.declares(input));
  // Each side is judged by its own release, which may have other inputs.
  const leftOutBy = (input: string): Description[] =>
    [stored, present].flatMap(({ declaration, module }) =>
      declaration.contents.attributes.has(input) && !module?.definition.variables.has(input)
        ? (module?.node.description ?? [])
        : [],
    );
  const inputs = planner.reads
    .editedInputs(present, (input) => leftOutBy(input).some((each) => isTaken(each, input)))
    .filter((input) => !isOnlyRenamed(edit, input));
  const isHarmless = (input: string): boolean => leftOutBy(input).every((each) => each.harmlessInputs.has(input));
  // For a network, the planner has the waits.
  const wait = node.leadsToGroups && inputs.some(isHarmless) ? waitFor(node, configuration) : undefined;
  return inputs.flatMap((input): UnseenInput[] => {
    const waiter = wait?.through.declaration.key;
    const why = !isHarmless(input)
      ? `and Steadyplan does not know what ${description.name} does with that`
      : waiter && `for which ${waiter} waits: a read that this defers until apply may replace or roll a node group`;
    return why ? [unseenInput(edit, input, why)] : [];
  });
}

/** Once a call has groups that its description leaves out, an input that it follows may reach those too. */
function waysToUndescribedGroups(edit: DescribedCall): UnseenInput[] {
  const { planner, stored, present, description } = edit;
  const { madeBy = [], reachedBy = [] } = description.traits.undescribedGroups ?? {};
  if (!madeBy.some((input) => [stored, present].some((call) => !isAlwaysBlank(call.input(input))))) return [];
  const inputs = planner.reads.editedInputs(present, (input) => madeBy.includes(input) || reachedBy.includes(input));
  if (planner.reads.isOtherModule(present)) inputs.push(present.input('version') ? 'version' : 'source');
  const why = `which may reach its self-managed groups. Steadyplan does not compare those of ${listed(madeBy)}`;
  return inputs.map((input) => unseenInput(edit, input, why));
}

type UnseenInput = readonly [input: string, unseen: UnseenCall];

function unseenInput({ planner, stored, present }: DescribedCall, input: string, why: string): UnseenInput {
  const message = `This edit changes ${input} of ${present.address}, ${why}. ${READ_PLAN}.`;
  return [input, { ...editOf(planner, stored, present, [input]), reason: 'input-not-described', message }];
}

/** True for the old name of an input that an upgrade renames, and for the new one if the value stays. */
function isOnlyRenamed({ planner, stored, present, description }: DescribedCall, input: string): boolean {
  return [...description.renamedInputs].some(([older, newer]) => {
    const [was, is] = input === older || input === newer ? [stored.input(older), present.input(newer)] : [];
    if (!was || !is || present.input(older) || stored.input(newer)) return false;
    return input === older || !planner.reads.differs(() => stored.input(older), is);
  });
}

function unknownRelease({ planner, stored, present, description }: DescribedCall): UnseenCall[] {
  const { name, release } = description;
  const [earlier, later] = [stored.module?.node.description, description].map((each) => each && whyUnknown(each));
  const fetch = canBeFetched(present) ? 'run "steadyplan fetch", ' : '';
  const advice =
    description.basis === 'nearest' ? `. Pin a release up to ${release}, ${fetch}or update Steadyplan` : '';
  const why = later ? later + advice : earlier && `in the baseline ${earlier}`;
  if (!why || !planner.reads.isOtherModule(present)) return [];
  const message = `This edit changes the release of ${name}, and ${why}. ${READ_PLAN}.`;
  return [{ ...editOf(planner, stored, present, MODULE_ARGUMENTS), reason: 'release-not-known', message }];
}

function whyUnknown({ basis, release, doubt }: Description): string | undefined {
  return basis === 'nearest' ? `the call asks for one after ${release}, the nearest that Steadyplan knows` : doubt;
}

function undescribedKeys({ planner, stored, present, description }: DescribedCall): UnseenCall[] {
  return [...editedUnknownKeys(planner, stored, present)].map(([key, edits]) => {
    const edit = editsIn(planner).tightestBehind([edits.at(-1)?.after]);
    const message = `This edit changes ${key} of a group in ${present.address}. ${description.name} ${description.release} does not read that, but the module in use may. ${READ_PLAN}.`;
    const place = edit ? placeOfHolder(edit) : placeOfEdit(planner, present, present.inputNames());
    const alterations = (): Alteration[] => [{ name: present.address.text }, ...edits];
    return { ...place, reason: 'input-not-described', message, alterations };
  });
}

/** Where some arguments of a call are edited, and how. */
function editOf(
  planner: Planner,
  stored: CallInstance,
  present: CallInstance,
  names: readonly string[],
): Place & Pick<UnseenCall, 'alterations'> {
  const ofInput = (name: string): Alteration[] => {
    const after = present.input(name);
    return [
      { name, before: stored.input(name), after },
      ...alterationsBehind(after ? planner.propagation.behind(after) : []),
    ];
  };
  return {
    ...placeOfEdit(planner, present, names),
    alterations: () => [
      { name: present.address.text },
      ...names.flatMap(ofInput),
      ...alterationsBehind(planner.reads.waitsOf(present)),
    ],
  };
}

/** The edited text behind the first of these arguments that has any, however far away that is written. */
function placeOfEdit(planner: Planner, instance: CallInstance, names: readonly string[]): Place {
  const edit = editsIn(planner).tightestBehind(names.map((name) => instance.input(name)));
  const { parent, declaration } = instance;
  return edit ? placeOfHolder(edit) : placeOfArgument(parent.usersBlock(declaration), names[0] ?? '');
}

// Asks for version numbers. Each template has its own, and so has each environment's copy of one.
import { shortAmong } from '../../files/paths';
import type { Evaluation } from '../../instances/evaluation';
import type { Attachment } from '../../pools/templates/attachment';
import { referenceIn } from '../../pools/templates/launch-template';
import type { Alias } from '../../pools/templates/template-version';
import { firstFixOf, type Fix } from '../../rewrite/fix';
import { keyText, objectText, quote } from '../../rewrite/hcl-text';
import type { FixId } from '../../rewrite/kinds';
import { askingFix, Rewrite } from '../../rewrite/rewrite';
import type { SourceFile } from '../../syntax/tree';
import type { ModuleDefinition } from '../../terraform/module-definition';
import { isUsersFile } from '../../terraform/problem';
import { groupBy } from '../../text/grouping';
import { listed } from '../../text/words';
import { termOf } from '../../values/term';
import { withCosts } from '../common/costs';
import { deleteAllLeftovers } from '../common/leftovers';
import { declareVariable } from '../common/new-variable';
import { versionCases } from '../common/templates/attachments';
import type { EditSite } from './edit-sites';
import { freeVariableName, versionVariable } from './version-variable';

const ANSWER = {
  pattern: '[1-9][0-9]*',
  example: '1',
  expected: 'a whole number from 1 up, such as 3',
};
const MOST_QUESTIONS = 12;

export type PinSite = Pick<EditSite, 'module' | 'reached' | 'write' | 'variable' | 'eachKeyOf'>;

/** Groups that get one number. */
type Slot = readonly [Attachment, ...Attachment[]];

interface Pin {
  readonly slots: readonly Slot[];
  write(rewrite: Rewrite, numberOf: (slot: Slot) => string): void;
}

interface PinWording {
  readonly id: FixId;
  readonly alias: Alias;
  readonly title: string;
}

/** Each route has sites that together reach every group. The best comes first. */
export function pinningFix(wording: PinWording, routes: readonly (readonly PinSite[])[]): Fix | undefined {
  const modules = routes.flat().flatMap(({ module }) => module?.definition ?? []);
  const ways = [
    ...routes.map((sites) => () => sites.map((site) => pinAt(site, wording.alias, sites.length > 1))),
    ...routes.map((sites) => () => sites.map(sharedPin)),
  ];
  return firstFixOf(ways, (way) => {
    const pins = way();
    return pins.every((pin) => pin !== undefined) ? fixOf(wording, pins, modules) : undefined;
  });
}

/** One number for all the environments at a site, where they have nowhere to keep their own. */
function sharedPin(site: PinSite): Pin | undefined {
  const [slot] = groupBy(site.reached, () => 0);
  if (!slot || !environmentsIn(slot).every(usesOneTemplate)) return undefined;
  return { slots: [slot], write: (rewrite, numberOf) => site.write(rewrite, numberOf(slot)) };
}

function fixOf({ id, title }: PinWording, pins: readonly Pin[], modules: readonly ModuleDefinition[]): Fix | undefined {
  const slots = pins.flatMap((pin) => pin.slots);
  // Several sites may serve one template.
  const asked = groupBy(slots, (slot) =>
    JSON.stringify(environmentsIn(slot).map((each) => [each[0].group.configuration.id, templatesIn(each)])),
  );
  const isAlone = asked.length === 1;
  const all = slots.flat();
  const [prompt, ...more] = asked.map((same) => promptFor(same.flat(), all, isAlone));
  if (!prompt || asked.length > MOST_QUESTIONS) return undefined;
  const sharing = slots.find((slot) => environmentsIn(slot).length > 1);
  const costs = [
    ...(isAlone ? [] : [`asks for ${asked.length} numbers`]),
    ...(sharing ? [`one number for ${environmentNames(sharing, all)}, which rolls any that runs another`] : []),
    'edits of the template then wait until you raise it',
  ];
  return askingFix(id, withCosts(title, costs), { ...ANSWER, prompt, more }, (...answers) => {
    const rewrite = new Rewrite();
    const numberOf = (slot: Slot): string => quote(answers[asked.findIndex((same) => same.includes(slot))] ?? '');
    for (const pin of pins) pin.write(rewrite, numberOf);
    deleteAllLeftovers(rewrite, modules);
    return rewrite;
  });
}

function promptFor(attachments: readonly Attachment[], all: readonly Attachment[], isAlone: boolean): string {
  const groups = listed([...new Set(attachments.map(({ group }) => `"${group.label}"`))]);
  const where = environmentsIn(all).length > 1 ? ` in ${environmentNames(attachments, all)}` : '';
  const whose = `${isAlone ? '' : ` for ${groups}`}${where}`;
  return `Launch template version number${whose} (any but the one that runs now rolls the nodes)`;
}

/** A number for each template: in the text itself, or in each environment's var file. */
function pinAt(site: PinSite, alias: Alias, isOneOfSeveral: boolean): Pin | undefined {
  const environments = environmentsIn(site.reached);
  const isByKey = !environments.every(usesOneTemplate);
  const keyOf = (each: Attachment): string | undefined => site.eachKeyOf?.(each);
  const slotsOf = environments.map((slot) => (isByKey ? groupBy(slot, keyOf) : [slot]));
  const slots = slotsOf.flat();
  // A module that others call is no place for the keys or the numbers of its callers.
  const isInRoot = site.module !== undefined && !site.module.call;
  if (isByKey && !(isInRoot && slots.every((slot) => keyOf(slot[0]) !== undefined && usesOneTemplate(slot))))
    return undefined;
  const valueOf = (own: readonly Slot[], numberOf: (slot: Slot) => string): string => {
    if (!isByKey) return own.map(numberOf).join();
    return objectText(own.map((slot) => `${keyText(keyOf(slot[0]) ?? '')} = ${numberOf(slot)}`));
  };
  // A key that is added later keeps the alias.
  const read = (value: string): string => (isByKey ? `lookup(${value}, each.key, ${quote(alias)})` : value);
  if (environments.length === 1)
    return { slots, write: (rewrite, numberOf) => site.write(rewrite, read(valueOf(slots, numberOf))) };

  const evaluations = environments.map(([{ group }]) => group.configuration.evaluation);
  const root = evaluations[0]?.root.definition;
  const files = evaluations.map((evaluation) => ownVarFileOf(evaluation, evaluations));
  const name =
    site.variable ??
    (isInRoot && root ? freeVariableName(root, ownerOf(site, isOneOfSeveral), isOneOfSeveral) : undefined);
  if (!root || !name || evaluations.some((each) => each.root.definition.folder !== root.folder)) return undefined;
  if (!files.every((file) => file !== undefined)) return undefined;
  return {
    slots,
    write(rewrite, numberOf) {
      if (!site.variable) {
        declareVariable(
          rewrite,
          root,
          isByKey ? versionVariable(name, 'map(string)', '{}') : versionVariable(name, 'string', quote(alias)),
        );
        site.write(rewrite, read(`var.${name}`));
      }
      files.forEach((file, at) => rewrite.set(file, file, name, valueOf(slotsOf[at] ?? [], numberOf)));
    },
  };
}

/** The root's own resource or call behind a site. Several sites may be entries of one call. */
function ownerOf({ reached: [first] }: PinSite, isOneOfSeveral: boolean): string {
  const key = isOneOfSeveral ? first?.group.entry?.key : undefined;
  return [first?.group.address.segments[0]?.name, key?.replace(/\W/g, '_') ?? []].flat().join('_');
}

/** The var file that has the last word in an environment, if none of the others loads it. */
function ownVarFileOf(evaluation: Evaluation, all: readonly Evaluation[]): SourceFile | undefined {
  const path = evaluation.environment.varFiles.at(-1);
  const loads = ({ inputs }: Evaluation): SourceFile | undefined => inputs.files.find((file) => file.path === path);
  const file = all.filter(loads).length === 1 ? loads(evaluation) : undefined;
  return file && isUsersFile(file) && file.format === 'hcl' && file.errors.length === 0 ? file : undefined;
}

function environmentsIn(attachments: readonly Attachment[]): Slot[] {
  return groupBy(attachments, ({ group }) => group.configuration.id);
}

/** With as much of each root's path as tells it from the others in `all`. */
function environmentNames(attachments: readonly Attachment[], all: readonly Attachment[]): string {
  const roots = [...new Set(all.map(({ group }) => group.configuration.root))];
  const names = attachments.map(({ group: { configuration } }) => {
    const { root, environment } = configuration;
    const path = shortAmong(roots, root);
    return environment === null ? path : roots.length > 1 ? `${path} (${environment})` : environment;
  });
  return listed([...new Set(names)]);
}

function templatesIn(attachments: readonly Attachment[]): string[] {
  const cases = attachments.flatMap((each) => versionCases(each));
  return [...new Set(cases.map(({ id, name }) => termOf(referenceIn(id, name)[1])))];
}

function usesOneTemplate(attachments: readonly Attachment[]): boolean {
  return templatesIn(attachments).length === 1 && !attachments.some(({ group }) => group.address.isOpen);
}

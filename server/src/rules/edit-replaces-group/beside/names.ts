// The names of a copy: its label or key, and whatever in it names something in AWS.
import { argumentOrNull } from '../../../instances/body-instance';
import { CallInstance } from '../../../instances/call-instance';
import { variablesBehind } from '../../../instances/places';
import { PREFIX_ARGUMENT } from '../../../pools/managed/kind';
import { nameArgumentOf } from '../../../providers/unique-names';
import { keyText, quote, sourceOf } from '../../../rewrite/hcl-text';
import { nameOfHolder } from '../../../syntax/key-paths';
import { parseExpression } from '../../../syntax/parse';
import { unwrap } from '../../../syntax/walk';
import { isUsersFile } from '../../../terraform/problem';
import { isAlwaysBlank, isBlank } from '../../../values/blanks';
import { branchesOf } from '../../../values/choice';
import { deepTrace, isSensitive } from '../../../values/provenance';
import { termOf } from '../../../values/term';
import { ancestryOf } from '../../../values/trace';
import { knownText, type Value } from '../../../values/value';
import { resourcesMadeBy, type Piece, type Side } from './pieces';
import { settingsOfSide, type SideSetting } from './settings';

/** How the copy's names differ from the old ones. */
export interface CopyNaming {
  /** The 2 of `apps-v2`. */
  readonly number: number;
  /** A name longer than this loses as many characters as it gains, as one made from it may have none to spare. */
  readonly cutsAbove: number;
}

/** A setting that goes into the name of something that the copy makes. */
interface Seed {
  readonly text: string;
  /** It goes only into a prefix, so it is changed just to tell the groups apart. */
  readonly isOptional: boolean;
}

const NAMES = /name|prefix|suffix|(?:^|_)(?:pool|group)$|^(?:id|alias|label)$/;
const NAMES_SOMETHING_ELSE = /cluster|project|env|stack|vpc|namespace|key_name|(?:^|_)use_/;
const PARTS = /^(.*?)([-_]v\d+)?([-_]?)$/s;

function renamed(name: string, { number, cutsAbove }: CopyNaming, usual = '-'): string {
  const [, stem = '', numbered = '', end = ''] = PARTS.exec(name) ?? [];
  const suffix = `${/[-_](?=[^-_]*$)/.exec(stem.replace(/\$\{[^}]*\}/g, '') + numbered)?.[0] ?? usual}v${number}`;
  const kept = name.length > cutsAbove ? Math.max(stem.length + numbered.length - suffix.length, 1) : stem.length;
  return stem.slice(0, kept).replace(/[-_]+$/, '') + suffix + end;
}

function renamedExpression(text: string, naming: CopyNaming): string {
  const { expression } = parseExpression(text);
  if (expression.kind === 'literal') return quote(renamed(String(expression.value), naming));
  const whole = { ...naming, cutsAbove: Infinity };
  if (expression.kind === 'template' && text.startsWith('"')) return `"${renamed(text.slice(1, -1), whole)}"`;
  return `"\${${text}}-v${naming.number}"`;
}

/** The label or the key as it is written, and the copy's. An item of a list has neither. */
export function labelsOf({ file, node }: Side, naming: CopyNaming): { old: string; copy: string } | undefined {
  if (node.kind === 'block') {
    const old = node.labels.at(-1)?.text ?? '';
    return { old, copy: renamed(old, { ...naming, cutsAbove: Infinity }, '_') };
  }
  if (node.kind !== 'object-item') return undefined;
  const old = sourceOf(file, node.key);
  if (node.key.kind !== 'literal') return { old, copy: renamedExpression(sourceOf(file, unwrap(node.key)), naming) };
  return { old, copy: (old.startsWith('"') ? quote : keyText)(renamed(String(node.key.value), naming)) };
}

/** The settings that the copy needs changed, as HCL by name. */
export function renamedSettings(pieces: readonly Piece[], naming: CopyNaming): Map<string, string> {
  const seeds = new Map(
    pieces
      .flatMap((piece) => [...seedsOf(piece), ...seedsOfKey(piece.present)])
      .sort(([, a], [, b]) => Number(b.isOptional) - Number(a.isOptional)),
  );
  const texts = new Map<string, string>();
  for (const [name, { text, isOptional }] of seeds) {
    const isQuoted = text.startsWith('"');
    const canBeCut = isQuoted && !text.includes('${');
    const staysAsItIs = naming.cutsAbove < Infinity ? !canBeCut : !isQuoted && name.endsWith('prefix');
    if (!(isOptional && staysAsItIs)) texts.set(name, renamedExpression(text, naming));
  }
  const [first] = pieces;
  return seeds.size > 0 || !first ? texts : labelAttributes(first.present, naming);
}

/** The first number that gives labels and names which no file spells, now or in the baseline: not even a `moved` block. */
export function freeNumber(sets: readonly (readonly Piece[])[]): number {
  const sides = sets.flat().flatMap(({ earlier, present }) => [earlier, present]);
  const evaluations = new Set(sides.map(({ group }) => group.evaluation));
  const files = new Set([...evaluations].flatMap((each) => each.sourceFiles()).filter(isUsersFile));
  const namesWith = (number: number): string[] =>
    sets.flatMap((pieces) => {
      const naming = { number, cutsAbove: Infinity };
      const label = pieces[0] && labelsOf(pieces[0].present, naming)?.copy;
      return [label ?? [], ...renamedSettings(pieces, naming).values()].flat();
    });
  const isSpelt = (name: string): boolean => [...files].some(({ text }) => text.includes(name.replace(/^"|"$/g, '')));
  const numbers = sides.map(({ group }) => Number(/[-_]v(\d{1,3})$/.exec(group.label)?.[1] ?? 1));
  let number = numbers.reduce((most, each) => Math.max(most, each), 1) + 1;
  while (namesWith(number).some(isSpelt)) number++;
  return number;
}

function seedsOf({ earlier, present }: Piece): [string, Seed][] {
  const settings = settingsOfSide(present);
  return resourcesMadeBy(present).flatMap((resource) => {
    const isGroup = resource === present.group.resource;
    const before = isGroup ? earlier.group.resource : earlier.group.evaluation.instanceAt(resource.address);
    return [nameArgumentOf(resource.declaration.type), ...(isGroup ? [PREFIX_ARGUMENT] : [])].flatMap((argument) => {
      const value = resource.body.argument(argument);
      // The edit may have picked a new name itself.
      const isNew = value && before && termOf(value) !== termOf(argumentOrNull(before.body, argument));
      if (!value || isAlwaysBlank(value) || isNew) return [];
      const steps = ancestryOf(deepTrace(value));
      const nodes = new Set([...steps].map(({ site }) => site?.node));
      return [...defaultsBehind(value, present), ...settings].flatMap(([name, setting]): [string, Seed][] => {
        const feeds = setting.entry ? nodes.has(setting.entry) : setting.value && steps.has(setting.value.trace);
        const text = feeds && isName(name) && textOfName(present, setting);
        return text ? [[name, { text, isOptional: argument === PREFIX_ARGUMENT }]] : [];
      });
    });
  });
}

/** A `for` may make the instance's key from a setting, as in `pool.name => pool`. */
function seedsOfKey(side: Side): [string, Seed][] {
  const {
    file,
    node,
    instance: { key },
  } = side;
  const isKeyedAsWritten =
    node.kind === 'block' || (node.kind === 'object-item' && String(key).includes(nameOfHolder(file, node)));
  if (typeof key !== 'string' || isKeyedAsWritten) return [];
  return [...settingsOfSide(side)].flatMap(([name, { entry }]): [string, Seed][] => {
    const text = entry?.value.kind === 'literal' ? entry.value.value : undefined;
    const isInKey = typeof text === 'string' && (text === key || (isName(name) && text !== '' && key.includes(text)));
    return isInKey ? [[name, { text: quote(text), isOptional: false }]] : [];
  });
}

function isName(setting: string): boolean {
  return NAMES.test(setting) && !NAMES_SOMETHING_ELSE.test(setting);
}

function textOfName({ file }: Side, { entry, value }: SideSetting): string | undefined {
  const isText = (each: Value): boolean => (each.kind === 'string' || each.kind === 'unknown') && !isBlank(each);
  if (value && !branchesOf(value).every(isText)) return undefined;
  if (entry) return value || sourceOf(file, entry.value).startsWith('"') ? sourceOf(file, entry.value) : undefined;
  const known = value && !isSensitive(value) ? knownText(value) : undefined;
  return known && quote(known);
}

/** The inputs that a call leaves out, and whose defaults have a part in a name. */
function defaultsBehind(name: Value, { node, instance }: Side): [string, SideSetting][] {
  if (node.kind !== 'block' || !(instance instanceof CallInstance) || !instance.module) return [];
  const { module } = instance;
  return variablesBehind(name, module)
    .filter((input) => !instance.writtenInput(input))
    .map((input) => [input, { entry: undefined, value: module.variable(input) }]);
}

/** Cloud Posse's names may come wholly from a `context`, whose attributes a call adds to. */
function labelAttributes(side: Side, { number }: CopyNaming): Map<string, string> {
  const { node, instance, file } = side;
  const callee = node.kind === 'block' && instance instanceof CallInstance ? instance.module : undefined;
  if (!callee?.variableDeclared('context') || !callee.variableDeclared('attributes')) return new Map();
  const written = settingsOfSide(side).get('attributes')?.entry?.value;
  const own = quote(`v${number}`);
  if (written && written.kind !== 'tuple')
    return new Map([['attributes', `concat(${sourceOf(file, written)}, [${own}])`]]);
  const kept = (written?.items ?? []).map((item) => sourceOf(file, item)).filter((text) => !/^"v\d+"$/.test(text));
  return new Map([['attributes', `[${[...kept, own].join(', ')}]`]]);
}

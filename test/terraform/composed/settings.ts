// Edits of a variable's declaration, which make something else of a value that stays as it is.
import type { Dice } from '../differential/dice';
import { variable } from '../support/hcl';
import { added, deleted, edited, WORD } from './edited';
import type { Module } from './module';

interface Setting {
  readonly given: string;
  readonly declaration: readonly string[];
  /** Texts that are read from it, where `@` is the variable. */
  readonly texts: readonly string[];
}

const typed = (given: string, type: string, ...texts: string[]): Setting => ({
  given,
  declaration: [type && `type = ${type}`],
  texts,
});

const withSide = (type: string) => `object({ main = string, side = ${type} })`;
const OF_RECORD = ['@.main', 'coalesce(@.side, "none")', 'lookup(@, "side", "none") == null ? "unset" : "set"'];
const OF_WHOLE = ['md5(jsonencode(@))', 'md5(yamlencode(@))'];
const OF_ENTRIES = ['@["a"].side', 'join("-", [for each in @ : each.side])', 'values(@)[0].side', 'keys(@)[0]'];
const OF_NAMES = ['join("-", @)', 'tolist(@)[0]', '"n${length(@)}"', 'join("-", [for each in @ : upper(each)])'];
const OF_NULL = ['coalesce(@, "none")', '@ == null ? "unset" : "set"', 'try(upper(@), "none")'];
const OF_SCALAR = ['tostring(@)', '"v${@}"', 'format("%s", @)', 'jsonencode(@)'];

const SETTINGS: Record<string, Setting> = {
  'gets another optional default': typed(
    '{ main = "same" }',
    withSide(`optional(string, ${WORD})`),
    ...OF_RECORD,
    ...OF_WHOLE,
  ),
  'gains an optional default': typed(
    '{ main = "same" }',
    withSide(`optional(string${added(', "two"')})`),
    ...OF_RECORD,
    ...OF_WHOLE,
  ),
  'gets another default that is not used': typed(
    '{ main = "same", side = "given" }',
    withSide(`optional(string, ${WORD})`),
    ...OF_RECORD,
  ),
  'gets another default in each entry': typed(
    '{ a = { main = "same" } }',
    `map(${withSide(`optional(string, ${WORD})`)})`,
    ...OF_ENTRIES,
    ...OF_WHOLE,
  ),
  'gets another default two levels down': typed(
    '{}',
    `object({ inner = optional(object({ side = optional(string, ${WORD}) }), {}) })`,
    '@.inner.side',
    'merge(@.inner, { other = "same" }).side',
    ...OF_WHOLE,
  ),
  'drops an attribute': typed(
    '{ main = "same", side = "given" }',
    `object({ main = string${deleted(', side = string')} })`,
    'try(@.side, "none")',
    'lookup(@, "side", "none")',
    'join("-", keys(@))',
    '"n${length(@)}"',
    ...OF_WHOLE,
  ),
  'turns from a map into an object': typed(
    '{ main = "same", side = "given" }',
    edited('map(string)', 'object({ main = string })'),
    '@.main',
    'try(@.side, "none")',
    'join("-", values(@))',
    ...OF_WHOLE,
  ),
  'turns from a list into a set': typed('["b", "a", "b"]', `${edited('list', 'set')}(string)`, ...OF_NAMES),
  'turns from a set into a list': typed('["b", "a", "b"]', `${edited('set', 'list')}(string)`, ...OF_NAMES),
  'turns from a string into a number': typed('"1.30"', edited('string', 'number'), ...OF_SCALAR),
  'turns from a number into a string': typed('"1.30"', edited('number', 'string'), ...OF_SCALAR),
  'holds numbers for strings': typed('["1.30"]', `list(${edited('string', 'number')})`, '"v${@[0]}"', ...OF_NAMES),
  'turns from a bool into a string': typed('true', edited('bool', 'string'), '@ == true ? "on" : "off"', ...OF_SCALAR),
  'gains a type': typed('{ side = 1 }', edited('any', 'map(string)'), '@.side == 1 ? "on" : "off"', ...OF_WHOLE),
  'turns sensitive': { given: '"same"', declaration: [added('sensitive = true')], texts: OF_SCALAR },
  'gets another default for null': {
    given: 'null',
    declaration: ['nullable = false', `default = ${WORD}`],
    texts: [...OF_NULL, ...OF_SCALAR],
  },
  'stops taking null': { given: 'null', declaration: [added('nullable = false'), 'default = "two"'], texts: OF_NULL },
};

/** Declares it in the root, where its default stands for what a run gives it, or else in a module of its own. */
export function addSetting(dice: Dice, module: Module): { edit: string; texts: string[] } {
  const [edit, { given, declaration, texts }] = dice.deal(SETTINGS);
  const hasDefault = declaration.some((line) => line.startsWith('default'));
  const holder = hasDefault || dice.flip() ? module.newChild() : module.root;
  const held = holder.parent ? holder.input(given, ...declaration) : inRoot(holder, given, declaration);
  return { edit, texts: texts.map((text) => module.bring(`(${text.replaceAll('@', held)})`, holder)) };
}

function inRoot(root: Module, given: string, declaration: readonly string[]): string {
  const name = root.newName('setting');
  root.add(variable(name, ...declaration, `default = ${given}`));
  return `var.${name}`;
}

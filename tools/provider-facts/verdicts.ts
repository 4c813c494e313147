// From the provider's answers to one effect for each argument.
import type { ArgumentEffect, ArgumentRow } from '../../server/src/providers/argument';
import { isWithinDotted } from '../../server/src/terraform/attribute-path';
import { shapeOf } from './schema';
import type { Argument } from './schema';
import type { Trial } from './trials';

export function rowsFrom(
  all: readonly Argument[],
  trials: readonly Trial[],
  legacy: boolean,
): Record<string, ArgumentRow> {
  const trialsOf = (argument: Argument): Trial[] => trials.filter(({ edit }) => edit.argument === argument);
  const effects = new Map(all.map((argument) => [argument, effectOf(trialsOf(argument))]));
  const effectsInside = (block: Argument): ArgumentEffect[] =>
    [...effects].flatMap(([each, effect]) => (each !== block && isWithinDotted(each.path, block.path) ? [effect] : []));

  for (const block of all.toReversed()) {
    if (block.kind !== 'block') continue;
    // Nobody adds a block to leave it empty, so that answer counts only if something harmless could stand in it.
    const whenFilled = effectOf(trialsOf(block).filter(({ edit }) => !edit.name.endsWith('bare')));
    if (whenFilled === 'replace' && effectsInside(block).every((effect) => effect === 'replace'))
      effects.set(block, whenFilled);
    // It was added without its optional blocks, which a user may add along with it.
    if (effects.get(block) === 'update' && effectsInside(block).includes('replace')) effects.set(block, 'may-replace');
    // A block that can be neither added nor removed changes only through what it holds.
    if (block.minItems > 0 && effects.get(block) === 'unknown') effects.set(block, combined(effectsInside(block)));
    // To the older SDK an edited element of a set is a new element, with new values of its replacing arguments too.
    if (legacy && block.nesting === 'set' && effectsInside(block).some((effect) => effect.endsWith('replace'))) {
      for (const [each, effect] of effects) {
        if (!isWithinDotted(each.path, block.path)) continue;
        // An unknown value makes a new element even where no known one does.
        const whenKnown = effectOf(trialsOf(each).filter(({ edit }) => edit.name !== 'unknown'));
        const onlyWhenUnknown = each.kind === 'attribute' && effect === 'replace' && whenKnown === 'unknown';
        if (effect === 'update' || onlyWhenUnknown) effects.set(each, 'may-replace');
      }
    }
  }
  return Object.fromEntries([...effects].map(([each, effect]) => [each.path, rowOf(each, effect, trialsOf(each))]));
}

function effectOf(trials: readonly Trial[]): ArgumentEffect {
  const effect = combined(
    trials.flatMap(({ answer }) => (answer === 'replace' || answer === 'update' ? [answer] : [])),
  );
  // A provider that asks AWS about some change of the argument may be deciding whether to replace.
  return effect === 'update' && trials.some(({ askedAws }) => askedAws) ? 'unknown' : effect;
}

function combined(effects: readonly ArgumentEffect[]): ArgumentEffect {
  const [first = 'unknown', ...others] = new Set(effects);
  if (others.length === 0) return first;
  return effects.some((effect) => effect.endsWith('replace')) ? 'may-replace' : 'unknown';
}

function rowOf(argument: Argument, effect: ArgumentEffect, trials: readonly Trial[]): ArgumentRow {
  const [type, presence] = shapeOf(argument);
  if (argument.kind === 'block') {
    // The schema does not say that a block is computed, but a provider that plans to keep a removed one shows it.
    const answerTo = (name: string): string | undefined => trials.find(({ edit }) => edit.name === name)?.answer;
    const kept = answerTo('undo add') === 'no-diff' && answerTo('add') !== 'no-diff';
    return [effect, type, kept ? 'optional+computed' : presence];
  }
  // The default region is our own choice, and a default that varies with other arguments is none.
  const defaults = new Set(
    trials.flatMap(({ plannedDefault }) => (plannedDefault === undefined ? [] : [plannedDefault])),
  );
  const [only = null] = defaults;
  return only === null || defaults.size > 1 || argument.path === 'region'
    ? [effect, type, presence]
    : [effect, type, presence, only];
}

// What becomes of the address of a resource or a module call between the two revisions.
import type { Dice } from '../differential/dice';
import { moved } from '../support/hcl';
import { added, deleted, edited } from './edited';

export interface Placement {
  readonly label: string;
  /** Its `count` or `for_each`. */
  readonly repetition?: string;
  /** Selects an instance that exists in both revisions. */
  readonly key?: string;
  readonly movedBlocks?: string;
}

/** `at` gives the address that has a label. */
type Move = (label: string, at: (label: string) => string) => Placement;

const ONE = 'count = 1';
const keys = (...names: string[]) => `for_each = toset(${JSON.stringify(names)})`;
const renamed = (label: string) => edited(label, `${label}_new`);

/** After these, the one instance is still the same object. */
export const KEEPING_MOVES: Record<string, Move> = {
  counted: (label) => ({ label, repetition: ONE, key: '[0]' }),
  keyed: (label) => ({ label, repetition: keys('a'), key: '["a"]' }),
  'moved long ago': (label, at) => ({ label, movedBlocks: moved(at(`${label}_old`), at(label)) }),
  moved: (label, at) => ({ label: renamed(label), movedBlocks: added(moved(at(label), at(`${label}_new`))) }),
  'moved twice': (label, at) => ({
    label: renamed(label),
    movedBlocks: added(moved(at(`${label}_mid`), at(`${label}_new`)) + moved(at(label), at(`${label}_mid`))),
  }),
  'moved again': (label, at) => ({
    label: renamed(label),
    movedBlocks: moved(at(`${label}_old`), at(label)) + added(moved(at(label), at(`${label}_new`))),
  }),
  'moved into a count': (label, at) => ({
    label,
    repetition: added(ONE),
    key: added('[0]'),
    movedBlocks: added(moved(at(label), at(`${label}[0]`))),
  }),
  'moved from count to for_each': (label, at) => ({
    label,
    repetition: edited(ONE, keys('a')),
    key: edited('[0]', '["a"]'),
    movedBlocks: added(moved(at(`${label}[0]`), at(`${label}["a"]`))),
  }),
  'moved to another key': (label, at) => ({
    label,
    repetition: edited(keys('a'), keys('b')),
    key: edited('["a"]', '["b"]'),
    movedBlocks: added(moved(at(`${label}["a"]`), at(`${label}["b"]`))),
  }),
};

/** Each revision has one instance, which may be another object. */
export const SINGLE_MOVES: Record<string, Move> = {
  ...KEEPING_MOVES,
  renamed: (label) => ({ label: renamed(label) }),
  'gains a count': (label) => ({ label, repetition: added(ONE), key: added('[0]') }),
  'loses its count': (label) => ({ label, repetition: deleted(ONE), key: deleted('[0]') }),
  'gets another key': (label) => ({ label, repetition: edited(keys('a'), keys('b')), key: edited('["a"]', '["b"]') }),
  'moved, and gains a count': (label, at) => ({
    ...KEEPING_MOVES.moved!(label, at),
    repetition: added(ONE),
    key: added('[0]'),
  }),
  'moved long ago, and gains a count': (label, at) => ({
    ...KEEPING_MOVES['moved long ago']!(label, at),
    repetition: added(ONE),
    key: added('[0]'),
  }),
  'moved long ago, and loses its count': (label, at) => ({
    ...KEEPING_MOVES['moved long ago']!(label, at),
    repetition: deleted(ONE),
    key: deleted('[0]'),
  }),
};

/** These change the number of instances, so they suit only what nothing refers to. */
export const RESIZING_MOVES: Record<string, Move> = {
  'switched off': (label) => ({ label, repetition: `count = ${edited(1, 0)}` }),
  'gains a count of two': (label) => ({ label, repetition: added('count = 2') }),
  'loses a count of two': (label) => ({ label, repetition: deleted('count = 2') }),
  'gains a key': (label) => ({ label, repetition: edited(keys('b'), keys('a', 'b')) }),
  'moved, and loses a key': (label, at) => ({
    ...KEEPING_MOVES.moved!(label, at),
    repetition: edited(keys('a', 'b'), keys('b')),
  }),
};

/** `kind` is `module` or a resource type. Mostly nothing moves, since a move hides what else happens. */
export function place(dice: Dice, moves: Record<string, Move>, kind: string, label: string): Placement {
  return dice.oneIn(5) ? dice.deal(moves)[1](label, (each) => `${kind}.${each}`) : { label };
}

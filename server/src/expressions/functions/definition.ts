import type { Topic } from '../../values/refinements';
import { ANY, NUMBER, STRING, type Type } from '../../values/types';
import {
  bool,
  list,
  number,
  string,
  type Mapping,
  type NumberValue,
  type Sequence,
  type Settled,
  type StringValue,
  type Unknown,
  type Value,
} from '../../values/value';
import type { Cursor } from '../context';

/** One call of a function, as its implementation sees it. */
export interface Invocation {
  readonly at: Cursor;
  /** Call before doing the work. */
  spend(steps: number): void;
  spendOnText(length: number): void;
  /** The call as one unknown, for when its arguments hide the result. */
  unknown(type?: Type): Unknown;
  /** The call as one unknown, for a case that we do not carry out. */
  unsupported(reason: string): Unknown;
  /** Tells an enclosing `try` that the call fails for some value of its unknowns. */
  noteMayFail(): void;
}

export interface PathEnds {
  readonly start: string;
  readonly end: string;
}

export interface Signature {
  /** Arguments are converted to these types first. */
  readonly parameters: readonly Type[];
  readonly rest?: Type;
  /** The position from which an argument may be null. */
  readonly nullableFrom?: number;
  /** The result's type when it is not known. */
  readonly returns?: Type;
  readonly mayReturnNull?: boolean;
  /** What it only asks about its arguments, which a plan can sometimes answer without knowing them. */
  readonly asks?: Topic;
  /** For a function whose result rests on files: how the paths start and end that these arguments may name. */
  readonly pathEnds?: (args: readonly Value[]) => PathEnds;
}

export interface Definition extends Signature {
  /** What must be known before `run` is called: every part of the arguments, their top levels, or nothing. */
  readonly needs: 'everything' | 'shape' | 'nothing';
  /** It picks or rearranges values, which keep their traces. Any other function computes a new value. */
  readonly picks?: boolean;
  /** It looks at members, so it is run once for each combination of the choices among them. */
  readonly comparesMembers?: boolean;
  /**
   * What makes the whole result unknown in a plan. By default it is `any-part` for a function that needs everything,
   * and otherwise `any-argument`. With `some-parts`, an unknown member may do it or be passed over. With `own`, the
   * function's result says so itself.
   */
  readonly unknownWith?: 'any-part' | 'any-argument' | 'some-parts' | 'own';
  /** It picks, and yet a secret anywhere in its arguments makes the whole result one. */
  readonly spreadsSecrets?: boolean;
  /** Marks that it takes off its result. */
  readonly clears?: number;
  run(args: readonly Settled[], call: Invocation): Value;
}

export type Definitions = Readonly<Record<string, Definition>>;

export const STRINGS: Type = { kind: 'list', element: STRING };
export const ANY_LIST: Type = { kind: 'list', element: ANY };
export const ANY_SET: Type = { kind: 'set', element: ANY };

/** Thrown by an implementation where Terraform certainly reports an error. */
export class RefusedCall extends Error {}

/** Thrown by an implementation for a case that it does not carry out. */
export class NotSupported extends Error {}

export function refuse(message: string): never {
  throw new RefusedCall(message);
}

export function giveUp(reason: string): never {
  throw new NotSupported(reason);
}

type Plain = string | number | boolean | readonly string[];

function fromPlain(result: Plain | Value): Value {
  if (typeof result === 'string') return string(result);
  if (typeof result === 'number') return number(result);
  if (typeof result === 'boolean') return bool(result);
  return 'kind' in result
    ? result
    : list(
        result.map((text) => string(text)),
        STRING,
      );
}

/** A function of known strings and numbers, which `compute` gets as JavaScript's. */
export function plain<Arguments extends readonly (string | number)[]>(
  signature: Signature,
  compute: (args: Arguments, call: Invocation) => Plain | Value,
): Definition {
  const unwrap = (args: readonly Settled[]): readonly (string | number)[] =>
    args.map((arg) => (arg as StringValue | NumberValue).value);
  return {
    ...signature,
    needs: 'everything',
    run: (args, call) => fromPlain(compute(unwrap(args) as Arguments, call)),
  };
}

export function ofText(compute: (text: string, call: Invocation) => Plain | Value, returns = STRING): Definition {
  return plain<[string]>({ parameters: [STRING], returns }, ([text], call) => compute(text, call));
}

export function ofTwoTexts(
  compute: (first: string, second: string, call: Invocation) => Plain | Value,
  returns = STRING,
): Definition {
  return plain<[string, string]>({ parameters: [STRING, STRING], returns }, (args, call) => compute(...args, call));
}

export function ofNumber(compute: (value: number) => number): Definition {
  return plain<[number]>({ parameters: [NUMBER], returns: NUMBER }, ([value]) => compute(value));
}

export function wholeNumber(value: number): number {
  if (!Number.isInteger(value)) refuse('a whole number is required');
  return Number.isSafeInteger(value) ? value + 0 : giveUp('a very large number');
}

export function wholeNumberOf(value: Value | undefined): number {
  return value?.kind === 'number' ? wholeNumber(value.value) : refuse('a number is required');
}

export function textOf(value: Value | undefined): string {
  return value?.kind === 'string' ? value.value : refuse('a string is required');
}

export function sequenceOf(value: Value | undefined): Sequence {
  return value && 'items' in value ? value : refuse('a list, set or tuple is required');
}

export function orderedOf(value: Value | undefined): Sequence {
  return value?.kind === 'list' || value?.kind === 'tuple' ? value : refuse('a list or tuple is required');
}

export function mappingOf(value: Value | undefined): Mapping {
  return value && 'entries' in value ? value : refuse('a map or object is required');
}

import { eachBranch, eachCombination } from '../../values/choice';
import { convert } from '../../values/convert';
import { eachInnerCombination } from '../../values/inner-choices';
import { functionCall } from '../../values/operation';
import { deepTrace, markDeeply, retrace } from '../../values/provenance';
import { askedAbout } from '../../values/refinements';
import { sizeOf, stepsForText } from '../../values/size';
import { NO_TRACE, secrecyIn, trace, unknownOnlyIf, type Trace } from '../../values/trace';
import { ANY, type Type } from '../../values/types';
import { derived, isNull } from '../../values/unknown';
import { anyOf, perhaps, type UnknownIf } from '../../values/unknown-if';
import {
  failure,
  isKnown,
  isMapping,
  isSequence,
  isWhollyKnown,
  type Settled,
  type Unknown,
  type Value,
} from '../../values/value';
import type { Cursor } from '../context';
import { mayBeRefused, noteRisk, unlessFailed } from '../try';
import { NotSupported, RefusedCall, type Definition, type Invocation } from './definition';
import { pathsBetween, restingOnFiles } from './file-paths';

/** Does what all functions share: arguments, choices, unknowns, the budget and the result's trace. */
export function apply(name: string, definition: Definition, args: readonly Value[], at: Cursor): Value {
  const { parameters, rest } = definition;
  if (args.length < parameters.length || (!rest && args.length > parameters.length)) {
    return failure(`${name} has the wrong number of arguments`, trace('computed', at.site));
  }
  const asked = (arg: Settled): Settled => (definition.asks ? askedAbout(definition.asks, arg) : arg);
  const run = (given: readonly Value[]): Value =>
    eachCombination(given, (settled) => new Application(name, definition, settled.map(asked), at).result());
  const readsMembers = definition.needs === 'everything' || definition.comparesMembers;
  return readsMembers ? eachInnerCombination(args, run) : run(args);
}

class Application implements Invocation {
  private args: readonly Value[];

  constructor(
    private readonly name: string,
    private readonly definition: Definition,
    private readonly given: readonly Settled[],
    readonly at: Cursor,
  ) {
    this.args = given;
  }

  spend(steps: number): void {
    this.at.context.scope.budget.spend(steps);
  }

  spendOnText(length: number): void {
    this.spend(stepsForText(length));
  }

  unknown(type = this.definition.returns): Unknown {
    this.noteMayFail();
    const plain = derived(functionCall(this.name), this.args, type);
    const [ends, { files }] = [this.definition.pathEnds?.(this.args), this.at.context.scope];
    const paths = ends && pathsBetween(ends, this.args.slice(0, 1), files);
    const result = paths ? restingOnFiles(plain, paths, files, (steps) => this.spend(steps)) : plain;
    return this.definition.mayReturnNull ? result : { ...result, excludes: isNull };
  }

  unsupported(reason: string): Unknown {
    return { ...this.unknown(), cause: { kind: 'unsupported', reason } };
  }

  noteMayFail(): void {
    if (this.at.context.risks) noteRisk(this.at.context, derived(functionCall(this.name), this.args));
  }

  result(): Value {
    const { definition, given } = this;
    for (const arg of given) this.spend(definition.needs === 'everything' ? sizeOf(arg) : breadthOf(arg));
    const converted = given.map((arg, position) => convert(arg, this.parameter(position)));
    const result = unlessFailed(converted, (args) => eachCombination(args, (settled) => this.run(settled)));
    const influences = given.map((arg) => (definition.picks ? arg.trace : deepTrace(arg)));
    const marks = definition.spreadsSecrets ? given.reduce((all, arg) => all | secrecyIn(deepTrace(arg)), 0) : 0;
    const origin = unknownOnlyIf(trace('computed', this.at.site, undefined, influences, marks), this.unknownIf());
    if (!definition.picks) return this.madeAt(origin, result);
    const picked = eachBranch(result, (each) =>
      each.trace === NO_TRACE
        ? { ...each, trace: origin }
        : retrace(each, (old) =>
            unknownOnlyIf(
              trace('selected', this.at.site, old, influences, marks),
              anyOf([old.unknownIf, origin.unknownIf]),
            ),
          ),
    );
    return definition.clears ? markDeeply(picked, 0, definition.clears) : picked;
  }

  private unknownIf(): UnknownIf {
    const { needs, unknownWith = needs === 'everything' ? 'any-part' : 'any-argument' } = this.definition;
    if (unknownWith === 'own') return undefined;
    const ofWholes = anyOf(this.given.map((arg) => arg.trace.unknownIf));
    if (unknownWith === 'any-argument') return ofWholes;
    const ofParts = anyOf(this.given.map((arg) => deepTrace(arg).unknownIf));
    return unknownWith === 'any-part' ? ofParts : anyOf([ofWholes, perhaps(ofParts)]);
  }

  private parameter(position: number): Type {
    return this.definition.parameters[position] ?? this.definition.rest ?? ANY;
  }

  private run(args: readonly Settled[]): Value {
    const { needs, nullableFrom = Infinity } = this.definition;
    this.args = args;
    if (args.some((arg, position) => arg.kind === 'null' && position < nullableFrom))
      return failure('an argument is null');
    if (
      this.at.context.risks &&
      this.given.some((arg, position) => mayBeRefused(arg, this.parameter(position), position >= nullableFrom))
    ) {
      this.noteMayFail();
    }
    if (needs !== 'nothing' && !args.every(needs === 'shape' ? isKnown : isWhollyKnown)) return this.unknown();
    try {
      return this.definition.run(args, this);
    } catch (error) {
      if (error instanceof NotSupported) return this.unsupported(error.message);
      if (!(error instanceof RefusedCall)) throw error;
      return failure(error.message, trace('computed', undefined, undefined, args.map(deepTrace)));
    }
  }

  /** Every part of a computed value comes from the call. Terraform keeps all text in normal form C. */
  private madeAt(origin: Trace, value: Value): Value {
    this.spend(1 + (value.kind === 'string' ? breadthOf(value) : 0));
    const made = (part: Value): Value => this.madeAt(origin, part);
    const own = value.trace === NO_TRACE ? origin : trace('computed', this.at.site, undefined, [origin, value.trace]);
    if (value.kind === 'string') return { ...value, value: value.value.normalize(), trace: own };
    if (value.kind === 'choice')
      return { ...value, whenTrue: made(value.whenTrue), whenFalse: made(value.whenFalse), trace: own };
    if (isSequence(value)) return { ...value, items: value.items.map(made), trace: own };
    if (!isMapping(value)) return { ...value, trace: own };
    return {
      ...value,
      entries: new Map([...value.entries].map(([key, part]) => [key.normalize(), made(part)])),
      trace: own,
    };
  }
}

function breadthOf(value: Value): number {
  if (isSequence(value)) return value.items.length;
  if (isMapping(value)) return value.entries.size;
  return value.kind === 'string' ? stepsForText(value.value.length) : 0;
}

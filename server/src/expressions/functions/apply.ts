import { eachBranch, eachCombination } from '../../values/choice';
import { convert } from '../../values/convert';
import { eachInnerCombination } from '../../values/inner-choices';
import { deepTrace, passThrough } from '../../values/provenance';
import { sizeOf, stepsForText } from '../../values/size';
import { NO_TRACE, trace, type Site, type Trace } from '../../values/trace';
import { mayBeRefused, noteRisk, unlessFailed } from '../try';
import { ANY, type Type } from '../../values/types';
import { derived, isNull, unsupported } from '../../values/unknown';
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
import { NotSupported, Refusal, type Call, type Definition } from './definition';

/** Does what all functions share: arguments, choices, unknowns, the budget and the result's trace. */
export function apply(name: string, definition: Definition, args: readonly Value[], site: Site): Value {
  const { parameters, rest } = definition;
  if (args.length < parameters.length || (!rest && args.length > parameters.length)) {
    return failure(`${name} has the wrong number of arguments`, trace('computed', site));
  }
  const run = (given: readonly Value[]): Value =>
    eachCombination(given, (settled) => new Invocation(name, definition, settled, site).result());
  const readsMembers = definition.needs === 'everything' || definition.comparesMembers;
  return readsMembers ? eachInnerCombination(args, run) : run(args);
}

class Invocation implements Call {
  private args: readonly Value[];

  constructor(
    private readonly name: string,
    private readonly definition: Definition,
    private readonly given: readonly Settled[],
    readonly site: Site,
  ) {
    this.args = given;
  }

  spend(steps: number): void {
    this.site.context.scope.budget.spend(steps);
  }

  spendOnText(length: number): void {
    this.spend(stepsForText(length));
  }

  unknown(type = this.definition.returns): Unknown {
    this.mayFail();
    const result = this.definition.readsFile
      ? unsupported('the name of the file is not known', this.name, this.args, type)
      : derived(this.name, this.args, type);
    return this.definition.mayReturnNull ? result : { ...result, excludes: isNull };
  }

  unsupported(reason: string): Unknown {
    return { ...this.unknown(), cause: unsupported(reason, this.name).cause };
  }

  mayFail(): void {
    if (this.site.context.risks) noteRisk(this.site.context, derived(this.name, this.args));
  }

  result(): Value {
    const { definition, given } = this;
    for (const arg of given) this.spend(definition.needs === 'everything' ? sizeOf(arg) : breadthOf(arg));
    const converted = given.map((arg, at) => convert(arg, this.parameter(at)));
    const result = unlessFailed(converted, (args) => eachCombination(args, (settled) => this.run(settled)));
    const influences = given.map((arg) => (definition.picks ? arg.trace : deepTrace(arg)));
    const origin = trace('computed', this.site, undefined, influences);
    if (!definition.picks) return this.madeAt(origin, result);
    return eachBranch(result, (picked) =>
      picked.trace === NO_TRACE ? { ...picked, trace: origin } : passThrough(picked, 'selected', this.site, influences),
    );
  }

  private parameter(position: number): Type {
    return this.definition.parameters[position] ?? this.definition.rest ?? ANY;
  }

  private run(args: readonly Settled[]): Value {
    const { needs, nullableFrom = Infinity } = this.definition;
    this.args = args;
    if (args.some((arg, at) => arg.kind === 'null' && at < nullableFrom)) return failure('an argument is null');
    if (
      this.site.context.risks &&
      this.given.some((arg, at) => mayBeRefused(arg, this.parameter(at), at >= nullableFrom))
    ) {
      this.mayFail();
    }
    if (needs !== 'nothing' && !args.every(needs === 'shape' ? isKnown : isWhollyKnown)) return this.unknown();
    try {
      return this.definition.run(args, this);
    } catch (error) {
      if (error instanceof NotSupported) return this.unsupported(error.message);
      if (!(error instanceof Refusal)) throw error;
      return failure(error.message, trace('computed', undefined, undefined, args.map(deepTrace)));
    }
  }

  /** Every part of a computed value comes from the call. Terraform keeps all text in normal form C. */
  private madeAt(origin: Trace, value: Value): Value {
    this.spend(1 + (value.kind === 'string' ? breadthOf(value) : 0));
    const made = (part: Value): Value => this.madeAt(origin, part);
    const own = value.trace === NO_TRACE ? origin : trace('computed', this.site, undefined, [origin, value.trace]);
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

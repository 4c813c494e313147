import { siteOf, type Context } from '../expressions/context';
import { evaluate } from '../expressions/evaluate';
import { setterOf } from '../project/inputs';
import { isSupplied, type Supplied } from '../project/supplied';
import { declaredType, defaultOf, receivedBy, rejects, valueOfVariable } from '../project/variable-rules';
import type { Attribute } from '../syntax/tree';
import { isUnitCall } from '../terraform/address';
import type { Declaration, Declared } from '../terraform/declarations';
import { writtenElementOf } from '../values/iteration';
import { markDeeply, passThrough } from '../values/provenance';
import { Mark, trace, type Step } from '../values/trace';
import { inputTerm } from '../values/typed-terms';
import { outOfSight, unevaluated, unknown } from '../values/unknown';
import { cachedByMembers, isPrimitive, isWhollyKnown, mapMembers, type Known, type Value } from '../values/value';
import type { ModuleInstance } from './module-instance';

/** The value of one variable in one instance of its module. */
export function variableValue(module: ModuleInstance, declaration: Declaration): Value {
  return new Variable(module, declaration).value();
}

/** A reference to a root variable that nothing declares or sets. Terragrunt, for one, generates the declarations. */
export function undeclaredValue(module: ModuleInstance, name: string): Value | undefined {
  if (module.call || module.node.definition.damaged) return undefined;
  const entry = module.evaluation.entryFor(name);
  return entry === undefined || entry === 'hidden' ? outOfSight(`var.${name}`) : undefined;
}

class Variable {
  constructor(
    private readonly module: ModuleInstance,
    private readonly declaration: Declaration,
  ) {}

  value(): Value {
    const { file, node } = this.declaration;
    const value = valueOfVariable(this.declaration, this.given(), () => this.fallback());
    return passThrough(value, 'variable', siteOf(this.module.contextIn(file), node));
  }

  private given(): Value | undefined {
    const { module, declaration } = this;
    const { call } = module;
    const { by, entry } = setterOf(declaration.name, call?.declaration, module.evaluation);
    if (by === 'call') call?.noteInput(declaration.name);
    if (!entry) return undefined;
    if (entry === 'doubtful') return this.halfTyped();
    if (entry === 'hidden') return outOfSight(declaration.key);
    if (!call || by === 'root') {
      const value = written(entry, module.contextIn(entry.file), 'var-file');
      return isSupplied(entry) ? receivedBy(declaration, { ...entry, value }) : value;
    }
    const value = isSupplied(entry)
      ? this.supplied(entry)
      : written(entry, { ...call.context, file: entry.file }, 'input');
    return module.usersCall() === call ? sealed(value) : value;
  }

  private supplied(entry: Supplied): Value {
    const { evaluation, node } = this.module;
    const value = evaluation.environment.isComplete ? markDeeply(entry.value, 0, Mark.rootDefault) : entry.value;
    // A description leaves out the types that the real module has.
    return node.description ? value : receivedBy(this.declaration, { ...entry, value });
  }

  private fallback(): Value {
    const { module, declaration } = this;
    const { call, evaluation } = module;
    const hasDefault = declaration.contents.attributes.has('default');
    if (hasDefault && !call && evaluation.opened.has(declaration.name)) return this.open();
    const value = defaultOf(declaration, call?.declaration, (each) =>
      written(each, module.contextIn(each.file), 'default'),
    );
    if (value) return call || evaluation.environment.isComplete ? value : markDeeply(value, Mark.rootDefault);
    if (isUnitCall(call?.declaration)) return outOfSight(declaration.key);
    return call || (!hasDefault && declaration.contents.damaged) ? this.halfTyped() : this.open();
  }

  private open(): Value {
    const { key } = this.declaration;
    const type = declaredType(this.declaration);
    const input = unknown({ kind: 'input', path: key }, inputTerm(key, type), type, trace('computed', undefined));
    return { ...input, excludes: (candidate) => this.rejects(candidate) };
  }

  private halfTyped(): Value {
    return unevaluated('its value is missing or cannot be read', this.module.address.qualify(this.declaration.key));
  }

  private rejects(candidate: Known): boolean {
    const { module, declaration } = this;
    // This is asked long after the value was made, by whoever holds it then.
    module.variableDeclared(declaration.name);
    return rejects(declaration, candidate);
  }
}

function written({ node }: Declared<Attribute>, context: Context, step: Step): Value {
  return passThrough(evaluate(node.value, context), step, siteOf(context, node));
}

/**
 * An open input counts as evidence only for branches that the user wrote. Inside someone else's module it is
 * merely unknown, or every fallback in that module would be a "may".
 */
function sealed(value: Value): Value {
  if (isPrimitive(value) || value.kind === 'failure' || isWhollyKnown(value)) return value;
  if (value.kind === 'choice')
    return { ...value, whenTrue: sealed(value.whenTrue), whenFalse: sealed(value.whenFalse) };
  if (value.kind !== 'unknown') return { ...value, ...sealedMembers(value) };
  if (value.cause && value.cause.kind !== 'input') return value;
  // The module can get at the element that a map spells out.
  const operands = writtenElementOf(value) ? value.operands.map(sealed) : value.operands;
  return { ...value, operands, cause: { kind: 'passed-on', path: value.cause?.path } };
}

const sealedMembers = cachedByMembers((collection): object => mapMembers(collection, sealed));

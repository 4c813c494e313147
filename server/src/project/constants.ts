// What can be worked out before any module is loaded: a declared type, and the values that a `source` or `version` may use.
import { Budget, LimitExceeded } from '../expressions/budget';
import { NO_FILES, type Scope } from '../expressions/context';
import { evaluate } from '../expressions/evaluate';
import { typeConstraint } from '../expressions/type-constraint';
import { parseExpression } from '../syntax/fragments';
import type { Attribute } from '../syntax/tree';
import { Address } from '../terraform/address';
import {
  isDeclaredSensitive,
  literalString,
  rejectsNull,
  type CallDeclaration,
  type Declaration,
  type Declared,
} from '../terraform/declarations';
import type { ModuleDefinition } from '../terraform/module-definition';
import type { Reference } from '../terraform/reference';
import { cached } from '../text/caching';
import { convert } from '../values/convert';
import { isSensitive, restsOnDefault } from '../values/provenance';
import { termOf } from '../values/term';
import { ANY, STRING, type Type } from '../values/types';
import { unevaluated } from '../values/unknown';
import type { Value } from '../values/value';
import { NO_INPUTS, setterOf, takesRootInputs, type InputEntry, type InputLayer } from './inputs';
import { LIMITS } from './limits';
import { isSupplied, throughText, type Supplied } from './supplied';

/** A module, and what sets its variables. */
export interface ModuleUse {
  readonly definition: ModuleDefinition;
  readonly call?: CallDeclaration | undefined;
  readonly caller?: ModuleUse;
  /** The root's, in each of its environments. */
  readonly inputs: () => readonly InputLayer[];
}

export interface ConstantArgument {
  readonly text: string;
  /** The root variables whose defaults it rests on. */
  readonly defaults: readonly string[];
}

/** An argument of a call. Undefined unless it is written, and is the same text in every environment. */
export function constantArgument(use: ModuleUse, call: CallDeclaration, name: string): ConstantArgument | undefined {
  const literal = literalString(call.contents, name);
  if (literal !== undefined) return { text: literal, defaults: [] };
  const constants = new Constants();
  const value = constants.argument(use, call, name);
  return value?.kind === 'string' && !isSensitive(value)
    ? { text: value.value, defaults: [...constants.defaults] }
    : undefined;
}

/** Stands for a part of a source that is not known. */
export const COMPUTED = '*';

/** As much as is known of a source that is no constant. It is a hint at the module's name, and is never printed. */
export function partlyKnownSource(use: ModuleUse, call: CallDeclaration): string {
  const spelled = (value: Value | undefined): string => {
    if (value?.kind === 'string') return value.value.replace(/%[sv]/g, COMPUTED);
    const isJoined = value?.kind === 'unknown' && (value.operation === 'template' || value.operation === 'format()');
    return isJoined ? value.operands.map(spelled).join('') : COMPUTED;
  };
  const written = call.contents.attributes.get('source')?.node.value;
  return !written || written.kind === 'invalid' ? '' : spelled(new Constants().argument(use, call, 'source'));
}

class Constants {
  readonly defaults = new Set<string>();
  private readonly budget = new Budget(LIMITS.stepsPerValue);
  private depth = 0;

  argument(use: ModuleUse, call: CallDeclaration, name: string): Value | undefined {
    const attribute = call.contents.attributes.get(name);
    try {
      return attribute && convert(this.valueOf(attribute, use), STRING);
    } catch (error) {
      if (error instanceof LimitExceeded) return undefined;
      throw error;
    }
  }

  /** Outside any module, as in a var file, it can refer to nothing. */
  private valueOf({ file, node }: Declared<Attribute>, use?: ModuleUse): Value {
    // A cycle ends here too.
    if (++this.depth > LIMITS.referenceDepth) throw new LimitExceeded('its references nest too deeply');
    const scope = constantScope((reference) => use && this.lookUp(reference, use), this.budget);
    const value = evaluate(node.value, { scope, file });
    this.depth--;
    return value;
  }

  private lookUp({ kind, name }: Reference, use: ModuleUse): Value | undefined {
    const local = kind === 'local' ? use.definition.locals.get(name) : undefined;
    if (local) return this.valueOf(local, use);
    const variable = kind === 'var' ? use.definition.variables.get(name) : undefined;
    // A source is printed, and Terraform too refuses one that is secret.
    if (!variable || isDeclaredSensitive(variable.contents)) return undefined;
    const isOfRoot = takesRootInputs(use.call);
    const entries = new Set(
      (isOfRoot ? use.inputs() : [NO_INPUTS]).map((each) => setterOf(name, use.call, each).entry),
    );
    const values = [...entries].map((entry) => this.variable(variable, entry, use.caller));
    if (isOfRoot && (entries.has(undefined) || values.some((each) => each && restsOnDefault(each))))
      this.defaults.add(name);
    const [first, ...others] = values;
    return first && others.every((other) => other && termOf(other) === termOf(first)) ? first : undefined;
  }

  private variable(declaration: Declaration, entry: InputEntry | undefined, caller?: ModuleUse): Value | undefined {
    const { contents } = declaration;
    const given = entry ?? contents.attributes.get('default');
    if (typeof given !== 'object') return undefined;
    const untyped = isSupplied(given) ? receivedBy(declaration, given) : this.valueOf(given, caller);
    const value = convert(untyped, declaredType(declaration));
    return entry && value.kind === 'null' && rejectsNull(contents) ? this.variable(declaration, undefined) : value;
  }
}

/** What Terraform makes of a value from Terragrunt, before it converts that to the variable's type. */
export function receivedBy(variable: Declaration, { value, isText, file }: Supplied): Value {
  if (!isText) return value;
  const type = variable.contents.attributes.has('type') ? declaredType(variable) : undefined;
  const context = { scope: constantScope(), file: { ...file, owner: 'described' as const } };
  return throughText(value, type, (text) => evaluate(parseExpression(text).expression, context));
}

export function declaredType({ contents }: Declaration): Type {
  const attribute = contents.attributes.get('type');
  return attribute ? typeWrittenAs(attribute) : ANY;
}

/** Types are constants, so one serves every instance of a module, and a baseline too. */
const typeWrittenAs = cached(({ file, node }: Declared<Attribute>): Type => {
  // A scope of its own keeps the cached defaults from holding on to an evaluation.
  const context = { scope: constantScope(), file };
  return typeConstraint(node.value, (expression) => evaluate(expression, context)) ?? ANY;
});

/** A scope with no files, in which only what `lookUp` gives can be referred to. */
export function constantScope(
  lookUp?: (reference: Reference) => Value | undefined,
  budget = new Budget(LIMITS.stepsPerValue),
): Scope {
  const resolve = (reference: Reference): Value =>
    lookUp?.(reference) ?? unevaluated('it is not a constant', reference.key);
  return { budget, address: Address.ROOT, files: NO_FILES, resolve };
}

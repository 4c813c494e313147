// The values that a call's `source` or `version` may use, which are worked out before any instance exists.
import { Budget, limitBehind, LimitExceeded } from '../expressions/budget';
import { evaluate } from '../expressions/evaluate';
import type { Attribute } from '../syntax/tree';
import { literalString, type CallDeclaration, type Declaration, type Declared } from '../terraform/declarations';
import type { ModuleDefinition } from '../terraform/module-definition';
import type { Reference } from '../terraform/reference';
import { obtain } from '../text/caching';
import { branchesOf } from '../values/choice';
import { convert } from '../values/convert';
import { isSensitive, restsOnDefault } from '../values/provenance';
import { termOf } from '../values/term';
import { STRING } from '../values/types';
import { unevaluated } from '../values/unknown';
import type { Value } from '../values/value';
import { constantScope, notConstant } from './constant-scope';
import { NO_INPUTS, setterOf, takesRootInputs, type InputEntry, type InputLayer } from './inputs';
import { LIMITS } from './limits';
import { isSupplied } from './supplied';
import { defaultOf, receivedBy, valueOfVariable } from './variable-rules';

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
  // A source is printed, and Terraform too refuses one that is secret.
  return value?.kind === 'string' && !isSensitive(value)
    ? { text: value.value, defaults: [...constants.defaults] }
    : undefined;
}

/** Stands for a part of a source that is not known. */
export const COMPUTED = '*';

/** As much as is known of a source that is no constant, for each branch. It hints at a name, and is never printed. */
export function partlyKnownSources(use: ModuleUse, call: CallDeclaration): string[] {
  const written = call.contents.attributes.get('source')?.node.value;
  if (!written || written.kind === 'invalid') return [];
  const value = new Constants().argument(use, call, 'source');
  return value ? branchesOf(value).map(spelled) : [COMPUTED];
}

function spelled(value: Value | undefined): string {
  if (value?.kind === 'string') return value.value;
  if (value?.kind !== 'unknown') return COMPUTED;
  if (value.operation === 'format()') return spelled(value.operands[0]).replace(/%[^a-z%]*[a-z]/gi, COMPUTED);
  return value.operation === 'template' ? value.operands.map(spelled).join('') : COMPUTED;
}

class Constants {
  readonly defaults = new Set<string>();
  private readonly budget = new Budget(LIMITS.stepsPerValue);
  private readonly variables = new Map<ModuleUse, Map<string, Value>>();
  private depth = 0;

  argument(use: ModuleUse, call: CallDeclaration, name: string): Value | undefined {
    const attribute = call.contents.attributes.get(name);
    try {
      return attribute && convert(this.valueOf(attribute, use), STRING);
    } catch (error) {
      return unevaluated(limitBehind(error), name);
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
    const known = obtain(this.variables, use, () => new Map<string, Value>());
    return variable && obtain(known, name, () => this.inEveryEnvironment(variable, use));
  }

  private inEveryEnvironment(variable: Declaration, use: ModuleUse): Value {
    const { name } = variable;
    const isOfRoot = takesRootInputs(use.call);
    const entries = new Set(
      (isOfRoot ? use.inputs() : [NO_INPUTS]).map((each) => setterOf(name, use.call, each).entry),
    );
    const values = [...entries].map((entry) => this.variable(variable, entry, use));
    if (isOfRoot && (entries.has(undefined) || values.some(restsOnDefault))) this.defaults.add(name);
    const [first, ...others] = values;
    return first && others.every((other) => termOf(other) === termOf(first)) ? first : notConstant(variable.key);
  }

  private variable(variable: Declaration, entry: InputEntry | undefined, { call, caller }: ModuleUse): Value {
    const missing = notConstant(variable.key);
    if (typeof entry === 'string') return missing;
    const given = entry && (isSupplied(entry) ? receivedBy(variable, entry) : this.valueOf(entry, caller));
    return valueOfVariable(variable, given, () => defaultOf(variable, call, (each) => this.valueOf(each)) ?? missing);
  }
}

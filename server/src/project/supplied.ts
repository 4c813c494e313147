import { encodeJson } from '../expressions/functions/json';
import type { Attribute, Node } from '../syntax/tree';
import type { Declared } from '../terraform/declarations';
import { eachBranch } from '../values/choice';
import { deepTrace } from '../values/provenance';
import { isPrimitiveType } from '../values/type-relations';
import { STRING, type Type } from '../values/types';
import { derived } from '../values/unknown';
import { isKnown, isWhollyKnown, string, type Value } from '../values/value';

/** An argument whose value is worked out already, by Terragrunt or for a `-var`. Its node only says where that is written. */
export interface Supplied extends Declared<Attribute> {
  readonly value: Value;
  /** It reaches Terraform as text, in `TF_VAR_name` or `-var`. */
  readonly isText: boolean;
}

export function isSupplied(argument: Declared<Node>): argument is Supplied {
  return 'value' in argument;
}

/** Terraform keeps such text as it is for a variable with no type or a primitive one, and parses it for any other. */
export function throughText(value: Value, type: Type | undefined, parse: (text: string) => Value): Value {
  const isKept = !type || isPrimitiveType(type);
  return eachBranch(value, (each) => {
    if (each.kind === 'string') return isKept ? each : { ...parse(each.value), trace: each.trace };
    if (!isKept || each.kind === 'null' || !isKnown(each)) return each;
    if (!isWhollyKnown(each)) return derived('jsonencode()', [each], STRING);
    // Terragrunt escapes interpolations for a parser that this text never meets.
    return string(encodeJson(each).replace(/(?<!\$)\$\{/g, '$$$${'), deepTrace(each));
  });
}

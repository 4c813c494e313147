import { Address } from '../../server/src/terraform/address';
import { Budget } from '../../server/src/expressions/budget';
import type { Scope } from '../../server/src/expressions/context';
import { evaluate } from '../../server/src/expressions/evaluate';
import { sortedEntries } from '../../server/src/values/order';
import { typeConstraint } from '../../server/src/expressions/type-constraint';
import type { Type } from '../../server/src/values/types';
import { unknown } from '../../server/src/values/unknown';
import { failure, isMapping, isSequence, type Value } from '../../server/src/values/value';
import { parseFile } from '../../server/src/syntax/parse';

export interface Surroundings {
  /** By their references, such as `local.a`: a value, or an expression's text. Any other `var.x` is an open input. */
  names?: Record<string, Value | string>;
  /** Any other file is absent, except those outside the folder, which are unreadable. */
  files?: Record<string, string>;
  steps?: number;
}

function parse(text: string) {
  const file = parseFile('/main.tf', `value = ${text}\n`);
  if (file.errors.length > 0) throw new Error(`${text}: ${file.errors[0]!.message}`);
  return { file, expression: file.body.attributes[0]!.value };
}

export function valueOf(source: string, { names = {}, files = {}, steps = 500_000 }: Surroundings = {}): Value {
  const values = new Map<string, Value>();
  const run = (text: string) => {
    const { file, expression } = parse(text);
    return evaluate(expression, { scope, file });
  };
  const scope: Scope = {
    budget: new Budget(steps),
    address: Address.ROOT,
    resolve({ kind, key: name }) {
      const given = values.get(name) ?? names[name] ?? (kind === 'var' ? input(name) : failure('undeclared'));
      values.set(name, typeof given === 'string' ? run(given) : given);
      return values.get(name)!;
    },
    files: {
      read: (path) =>
        path.startsWith('/')
          ? undefined
          : Object.hasOwn(files, path)
            ? { path, bytes: Buffer.from(files[path]!) }
            : null,
      matching: (start, end) => Object.keys(files).filter((path) => path.startsWith(start) && path.endsWith(end)),
    },
  };
  return run(source);
}

export function typeFrom(text: string): Type | undefined {
  const { file, expression } = parse(text);
  return typeConstraint(expression, ({ start, end }) => valueOf(file.text.slice(start, end)));
}

export function input(path: string, type = 'any') {
  return unknown({ kind: 'input', path }, path, typeFrom(type));
}

/** A wholly known value as JSON would hold it. */
export function plainOf(value: Value): unknown {
  if (isSequence(value)) return value.items.map(plainOf);
  if (isMapping(value)) return Object.fromEntries(sortedEntries(value).map(([key, member]) => [key, plainOf(member)]));
  if (value.kind === 'null') return null;
  if ('value' in value) return value.value;
  throw new Error(`A ${value.kind} is not known.`);
}

// A term says what a value is. A fingerprint adds all else by which the planner or a rule could tell two values apart.
import { nameOfHolder } from '../syntax/key-paths';
import { cached } from '../text/caching';
import { shorten, termOf } from './term';
import type { Trace } from './trace';
import { typeTerm } from './type-relations';
import type { UnknownIf } from './unknown-if';
import { cachedByMembers, ingredientsOf, isMapping, membersOf, type Choice, type Unknown, type Value } from './value';


/** Undefined for a value that may hide a difference, such as one that could not be evaluated. */
export function fingerprintOf(value: Value): string | undefined {
  const inside = insideOf(value);
  return inside === undefined ? undefined : `${value.kind}(${inside})${ofTrace(value.trace)}`;
}

/** For a mapping, all but its members' values. Anything else has no parts that could be told apart. */
export function fingerprintOfShape(value: Value): string | undefined {
  if (!isMapping(value)) return fingerprintOf(value);
  return `${value.kind}(${typeTerm(value.element)}${JSON.stringify([...value.entries.keys()])})${ofTrace(value.trace)}`;
}

export function joinedPrints(prints: readonly (string | undefined)[]): string | undefined {
  return prints.includes(undefined) ? undefined : prints.join();
}

function insideOf(value: Value): string | undefined {
  switch (value.kind) {
    case 'null':
      return typeTerm(value.type);
    case 'bool':
    case 'number':
    case 'string':
      return termOf(value);
    case 'failure':
      return undefined;
    case 'choice':
      return ofParts(value).print;
    case 'unknown': {
      const { cause, member, type, term, partUnknownIf } = value;
      // A nested block as a whole is read through its resource's text, which nothing here stands for.
      if (cause?.kind === 'unevaluated' || (member && cause?.kind === 'resource' && cause.path.steps.length > 0))
        return undefined;
      return joinedPrints([term, typeTerm(type), cause?.kind ?? '', ofCondition(partUnknownIf), ofParts(value).print]);
    }
    default:
      return joinedPrints([typeTerm(value.element), ofMembers(value).print]);
  }
}

function shortened(print: string | undefined): { readonly print: string | undefined } {
  return { print: print && shorten(print) };
}

const ofParts = cached((value: Choice | Unknown) => shortened(joinedPrints([...ingredientsOf(value)].map(fingerprintOf))));

const ofMembers = cachedByMembers((collection) => {
  const keys = isMapping(collection) ? JSON.stringify([...collection.entries.keys()]) : '';
  return shortened(joinedPrints([keys, ...Array.from(membersOf(collection), fingerprintOf)]));
});

/** Rules ask whether the user wrote a value, and under which names. Where it stands in the file, they only report. */
function ofTrace(last: Trace): string {
  let print = `${last.marks}${ofCondition(last.unknownIf)}`;
  for (let step: Trace | undefined = last; step; step = step.previous) {
    if (step.site?.file.owner !== 'user') continue;
    const { node, file } = step.site;
    print += node.kind === 'attribute' || node.kind === 'object-item' ? `<${nameOfHolder(file, node)}` : '<';
  }
  return print;
}

function ofCondition(condition: UnknownIf): string {
  if (!condition) return '';
  if ('parts' in condition) return ofCombination(condition).print;
  return condition.kind === 'impure' ? condition.name : `${condition.kind} ${condition.address}.${condition.path}`;
}

const ofCombination = cached(({ kind, parts }: Extract<UnknownIf, { parts: unknown }>) => ({
  print: shorten(`${kind}(${parts.map(ofCondition).join()})`),
}));

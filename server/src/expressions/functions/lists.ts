import { convert } from '../../values/convert';
import { lengthOfUnknown } from '../../values/iteration';
import { deepTrace, takenFrom } from '../../values/provenance';
import { sizeOf } from '../../values/size';
import { NO_TRACE, pathOf, trace, unknownOnlyIf, type Trace } from '../../values/trace';
import { isPrimitiveType, typeOf, unify } from '../../values/type-relations';
import { ANY, NUMBER } from '../../values/types';
import { excluding } from '../../values/unknown';
import { perhaps } from '../../values/unknown-if';
import {
  isMapping,
  isSequence,
  list,
  nullOf,
  number,
  tuple,
  type Sequence,
  type Settled,
  type Value,
} from '../../values/value';
import { charactersOf } from './characters';
import {
  ANY_LIST,
  orderedOf,
  refuse,
  sequenceOf,
  wholeNumberOf,
  type Definitions,
  type Invocation,
} from './definition';

const REARRANGES = { needs: 'shape', picks: true } as const;

/** Functions that depend on where members stand, and not on what they are. */
export const LISTS: Definitions = {
  length: { parameters: [ANY], returns: NUMBER, needs: 'nothing', picks: true, asks: 'shape', run: length },
  element: { ...REARRANGES, parameters: [ANY, NUMBER], mayReturnNull: true, run: element },
  one: { ...REARRANGES, parameters: [ANY], mayReturnNull: true, spreadsSecrets: true, run: one },
  slice: { ...REARRANGES, parameters: [ANY, NUMBER, NUMBER], run: slice },
  reverse: {
    ...REARRANGES,
    parameters: [ANY],
    run: ([source]) => alike(sequenceOf(source), sequenceOf(source).items.toReversed()),
  },
  chunklist: { ...REARRANGES, parameters: [ANY_LIST, NUMBER], run: chunkList },
  concat: { parameters: [ANY], rest: ANY, needs: 'nothing', picks: true, run: concat },
  flatten: { ...REARRANGES, parameters: [ANY], comparesMembers: true, run: flatten },
};

function alike(source: Sequence, items: readonly Value[]): Sequence {
  return source.kind === 'tuple' ? tuple(items) : list(items, source.element);
}

function length([source]: readonly Settled[], call: Invocation): Value {
  if (source?.kind === 'string') return number(charactersOf(source.value, call).length);
  // How many members a set has depends on what they are.
  if (source?.kind === 'set')
    return number(source.items.length, trace('computed', call.at.site, undefined, [deepTrace(source)]));
  if (source?.kind !== 'unknown')
    return number(source && isMapping(source) ? source.entries.size : sequenceOf(source).items.length);
  if (source.type.kind === 'any') call.noteMayFail();
  return lengthOfUnknown(source);
}

function element([source, index]: readonly Settled[]): Value {
  const { items } = orderedOf(source);
  return items.at(wholeNumberOf(index) % items.length) ?? refuse('the list is empty');
}

function one([source]: readonly Settled[]): Value {
  const { items, element: type } = sequenceOf(source);
  return items.length > 1 ? refuse('there is more than one element') : (items[0] ?? nullOf(type));
}

function slice([source, from, to]: readonly Settled[]): Value {
  const [sequence, start, end] = [orderedOf(source), wholeNumberOf(from), wholeNumberOf(to)];
  if (start < 0 || start > end || end > sequence.items.length) refuse('an index is out of range');
  return alike(sequence, sequence.items.slice(start, end));
}

function chunkList([source, wanted]: readonly Settled[], call: Invocation): Value {
  const { items, element: type, trace: whole } = sequenceOf(source);
  if (wholeNumberOf(wanted) < 0) refuse('the size is negative');
  const size = wholeNumberOf(wanted) || items.length;
  const origin = trace('computed', call.at.site, undefined, [whole]);
  const chunks: Value[] = [];
  for (let at = 0; at < items.length; at += size) chunks.push(list(items.slice(at, at + size), type, origin));
  return list(chunks, { kind: 'list', element: type });
}

function concat(args: readonly Settled[], call: Invocation): Value {
  const known = args.filter((arg) => arg.kind !== 'unknown').map(orderedOf);
  if (known.length < args.length) {
    return known.some(({ items }) => items.length > 0) ? excluding(call.unknown(), [tuple([])]) : call.unknown();
  }
  const type = known.every(({ kind }) => kind === 'list') ? unify(known.map(typeOf)) : undefined;
  const parts = known.map((part) => (type ? convert(part, type) : part));
  if (!parts.every(isSequence)) return call.unsupported('its arguments differ in type');
  const items = parts.flatMap((part) => part.items.map((item) => takenFrom(part, item)));
  return type?.kind === 'list' ? list(items, type.element) : tuple(items);
}

function flatten([source]: readonly Settled[], call: Invocation): Value {
  call.spend(sizeOf(sequenceOf(source)));
  const items: Value[] = [];
  const shapes: Trace[] = [];
  // False as soon as a member may or may not be a list.
  const collect = (sequence: Sequence): boolean =>
    sequence.items.every((member) => {
      const item = takenFrom(sequence, member);
      if (isSequence(item)) {
        shapes.push(item.trace);
        return collect(item);
      }
      if (mayLackTypeInPlan(member)) shapes.push(unknownOnlyIf(NO_TRACE, perhaps(item.trace.unknownIf)));
      items.push(item);
      return isNoSequence(item);
    });
  return collect(sequenceOf(source))
    ? tuple(items, trace('computed', call.at.site, undefined, shapes))
    : call.unknown();
}

/** A plan has the type of a bare attribute. What `try` and its kin leave unknown has none, and so could be a list. */
function mayLackTypeInPlan(member: Value): boolean {
  const isBare = member.kind === 'unknown' && member.cause !== undefined;
  return !isBare || pathOf(member.trace).some(({ site }) => site?.node.kind === 'call');
}

function isNoSequence(value: Value): boolean {
  if (value.kind === 'choice') return isNoSequence(value.whenTrue) && isNoSequence(value.whenFalse);
  if (value.kind !== 'unknown') return !isSequence(value);
  return (
    value.member !== undefined ||
    isPrimitiveType(value.type) ||
    value.type.kind === 'map' ||
    value.type.kind === 'object'
  );
}

import { convert } from '../../values/convert';
import { deepTrace, markDeeply, passThrough } from '../../values/provenance';
import { Mark, SECRET } from '../../values/trace';
import { ANY, BOOL, NUMBER, STRING, type Type } from '../../values/types';
import { isWhollyKnown, nullOf, type Value } from '../../values/value';
import { ANY_LIST, ANY_SET, type Definition, type Definitions } from './definition';

function ofOneValue(run: (value: Value) => Value): Definition {
  return {
    parameters: [ANY],
    nullableFrom: 0,
    needs: 'nothing',
    picks: true,
    run: ([value]) => run(value ?? nullOf()),
  };
}

function conversion(type: Type): Definition {
  return {
    ...ofOneValue((value) => value),
    comparesMembers: type.kind === 'set',
    mayReturnNull: true,
    run([value = nullOf()], call) {
      if (value.kind === 'unknown' ? value.type.kind !== type.kind : !isWhollyKnown(value)) call.mayFail();
      // A set's order depends on all its members.
      if (value.kind === 'set' && type.kind === 'list')
        return passThrough(convert(value, type), 'selected', undefined, [deepTrace(value)]);
      // A set has neither order nor repeats, so it is not the value that it was made from.
      const losesOrder = value.kind === 'unknown' && value.type.kind === 'any' && type.kind === 'set';
      return losesOrder ? call.unknown(type) : convert(value, type);
    },
  };
}

export const CONVERSIONS: Definitions = {
  tobool: conversion(BOOL),
  tonumber: conversion(NUMBER),
  tostring: conversion(STRING),
  tolist: conversion(ANY_LIST),
  toset: conversion(ANY_SET),
  tomap: conversion({ kind: 'map', element: ANY }),
  sensitive: ofOneValue((value) => markDeeply(value, SECRET)),
  nonsensitive: { ...ofOneValue((value) => value), clears: Mark.redacted },
};

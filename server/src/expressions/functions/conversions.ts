import { convert } from '../../values/convert';
import { deepTrace, markDeeply, passThrough } from '../../values/provenance';
import { REDACTIONS, SECRET } from '../../values/trace';
import { ANY, BOOL, NUMBER, STRING, type Type } from '../../values/types';
import { isWhollyKnown, nullOf } from '../../values/value';
import { ANY_LIST, ANY_SET, type Definition, type Definitions } from './definition';

const OF_ONE_VALUE = { parameters: [ANY], nullableFrom: 0, needs: 'nothing', picks: true } as const;

function conversion(type: Type): Definition {
  return {
    ...OF_ONE_VALUE,
    comparesMembers: type.kind === 'set',
    mayReturnNull: true,
    run([value = nullOf()], call) {
      if (value.kind === 'unknown' ? value.type.kind !== type.kind : !isWhollyKnown(value)) call.noteMayFail();
      // A set's order depends on all its members.
      if (value.kind === 'set' && type.kind === 'list')
        return passThrough(convert(value, type), 'selected', undefined, [deepTrace(value)]);
      return convert(value, type);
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
  sensitive: { ...OF_ONE_VALUE, run: ([value = nullOf()]) => markDeeply(value, SECRET) },
  nonsensitive: { ...OF_ONE_VALUE, clears: REDACTIONS, run: ([value = nullOf()]) => value },
};

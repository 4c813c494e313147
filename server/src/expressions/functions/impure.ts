import { NUMBER, STRING, type Type } from '../../values/types';
import { derived, isNull } from '../../values/unknown';
import type { Definition, Definitions } from './definition';

function impure(name: string, parameters: readonly Type[] = [], rest?: Type): Definition {
  return {
    parameters,
    rest,
    needs: 'nothing',
    run: (args) => ({
      ...derived(name, args, STRING),
      cause: { kind: 'impure', name },
      excludes: (candidate) => isNull(candidate) || (candidate.kind === 'string' && candidate.value === ''),
    }),
  };
}

export const IMPURE: Definitions = {
  timestamp: impure('timestamp'),
  plantimestamp: impure('plantimestamp'),
  uuid: impure('uuid'),
  bcrypt: impure('bcrypt', [STRING], NUMBER),
};

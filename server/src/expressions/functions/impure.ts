import { isNullOrEmptyText } from '../../values/blanks';
import { functionCall } from '../../values/operation';
import { NO_TRACE, unknownOnlyIf } from '../../values/trace';
import { NUMBER, STRING, type Type } from '../../values/types';
import { derived } from '../../values/unknown';
import type { Definition, Definitions } from './definition';

function impure(name: string, parameters: readonly Type[] = [], rest?: Type): Definition {
  return {
    parameters,
    rest,
    needs: 'nothing',
    run: (args, { at }) => ({
      ...derived(functionCall(name), args, STRING),
      // plantimestamp() differs on each plan too, but the plan knows it.
      trace: unknownOnlyIf(NO_TRACE, name === 'plantimestamp' ? undefined : { kind: 'impure', name, site: at.site }),
      cause: { kind: 'impure', name },
      excludes: isNullOrEmptyText,
    }),
  };
}

export const IMPURE: Definitions = {
  timestamp: impure('timestamp'),
  plantimestamp: impure('plantimestamp'),
  uuid: impure('uuid'),
  bcrypt: impure('bcrypt', [STRING], NUMBER),
};

/** Those, and the functions whose template may call one in its turn. */
export const MAY_BE_IMPURE: readonly string[] = [...Object.keys(IMPURE), 'templatefile', 'templatestring'];

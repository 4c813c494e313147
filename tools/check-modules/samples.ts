// A value for an input that no call sets, made from the real variable's type.
import { declaredType } from '../../server/src/project/variable-rules';
import { literalString, type Declaration } from '../../server/src/terraform/declarations';
import type { Type } from '../../server/src/values/types';

/** As HCL, and unlike the default. Undefined where the type does not say what the module expects. */
export function sampleFor(variable: Declaration): string | undefined {
  const type = declaredType(variable);
  return type.kind === 'bool' ? String(literalString(variable.contents, 'default') !== 'true') : sampleOf(type);
}

function sampleOf(type: Type): string | undefined {
  switch (type.kind) {
    case 'bool':
      return 'true';
    case 'number':
      return '7';
    case 'string':
      return '"sample"';
    case 'list':
    case 'set':
    case 'map': {
      const element = sampleOf(type.element);
      return element && (type.kind === 'map' ? `{ sample = ${element} }` : `[${element}]`);
    }
    case 'object': {
      const members = [...type.attributes].map(([name, member]) => `${name} = ${sampleOf(member) ?? 'null'}`);
      return `{ ${members.join(', ')} }`;
    }
    default:
      return undefined;
  }
}

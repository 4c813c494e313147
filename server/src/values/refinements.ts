// Terraform often knows something of a value that it cannot know yet: that it is not null, how its text starts, how
// long it is, which attributes it has. We do not keep track of these, so we only say where they may be.
import { isTextAttribute } from '../providers/filled';
import { retrace } from './provenance';
import { pathOf, unknownOnlyIf, type Trace } from './trace';
import { perhaps } from './unknown-if';
import type { Settled, Unknown, Value } from './value';

/** A comparison asks about a value, `length` or `keys` about its shape, and `startswith` about its start. */
export type Topic = 'value' | 'shape' | 'start';

/** `terraform_data` is Terraform's own: its `id` is known not to be null, and its `output` to have the input's type. */
const TOLD_BY_TERRAFORM_DATA: Partial<Record<Topic, string>> = { value: 'id', shape: 'output' };

/** An operand of a question that a plan may be able to answer while it lacks the operand. */
export function askedAbout(topic: Topic, value: Settled): Settled {
  return mayBeRefined(topic, value) ? perhapsKnown(value) : value;
}

export function perhapsKnown<T extends Value>(value: T): T {
  return retrace(value, (old) => unknownOnlyIf(old, perhaps(old.unknownIf)));
}

/** False for a bare attribute: a provider tells nothing of one that it has yet to compute. */
export function mayBeRefined(topic: Topic, value: Settled): boolean {
  if (!value.trace.unknownIf) return false;
  // Any text is known to start with the empty one.
  if (value.kind !== 'unknown' || topic === 'start') return true;
  const [[whole], path] = [value.operands, pathOf(value.trace)];
  const tookUnknown = ({ influences }: Trace): boolean => influences.some(({ unknownIf }) => unknownIf);
  if (value.operation === 'index' && whole?.kind === 'unknown' && whole.trace.unknownIf) {
    // Picking the part tells nothing new of it, but a function that then hands it on may.
    const [first, another] = path.filter(tookUnknown).reverse();
    return another !== undefined || (first !== undefined && first.step !== 'selected') || mayBeRefined(topic, whole);
  }
  if (value.cause?.kind !== 'resource') return true;
  const { address, path: attribute } = value.cause;
  if (address.type === 'terraform_data' && attribute.top === TOLD_BY_TERRAFORM_DATA[topic]) return true;
  return path.some(tookUnknown);
}

/** A plan has the type of each attribute, and values of two types are never equal. We know only the commonest. */
export function mayDifferInType(subject: Settled, other: Settled): boolean {
  if (subject.kind !== 'unknown' || subject.type.kind !== 'any' || other.kind === 'null') return false;
  return !isText(subject) || other.kind !== 'string';
}

export function isText({ type, cause }: Unknown): boolean {
  return type.kind === 'string' || (cause?.kind === 'resource' && isTextAttribute(cause.path.dotted));
}

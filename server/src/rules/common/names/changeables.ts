// The things that a user could change, and that a value rests on. The planner then says what changing one does.
import { nameOfStep, usersAncestry } from '../../../instances/places';
import type { ResourceInstance } from '../../../instances/resource-instance';
import { SupposedEdit, supposeOtherUnknown } from '../../../plan/supposed-edit';
import type { SupposedValue } from '../../../plan/supposition';
import { spanText } from '../../../syntax/walk';
import { isWithinDotted } from '../../../terraform/attribute-path';
import { isWithin } from '../../../terraform/declarations';
import { referencesIn } from '../../../terraform/reference';
import { uniqueBy } from '../../../text/grouping';
import { render } from '../../../values/render';
import type { Step } from '../../../values/trace';
import { sourcesOf } from '../../../values/unknown';
import type { Unknown, Value } from '../../../values/value';
import { selectionIn } from '../expression-text';
import { usersNameOf } from '../wording';

export interface Changeable {
  /** Equal for one of them, however it was reached. */
  readonly id: unknown;
  /** What the user would call it, such as `var.role`. */
  readonly name: string;
  readonly edit: SupposedValue;
}

const NAMING_STEPS: readonly Step[] = ['default', 'var-file', 'input', 'local', 'entry'];

/** A literal counts once it has a name: one that is written straight into an argument changes only with that text. */
export function changeablesIn(value: Value, owner: ResourceInstance): Changeable[] {
  const written = usersAncestry(value).flatMap((step): Changeable | [] => {
    const { node } = step.site;
    const isNamed = NAMING_STEPS.includes(step.step) && step.previous?.step === 'written';
    if (!isNamed || referencesIn(node).length > 0 || isWithin(step.site, owner.declaration)) return [];
    const edit = new SupposedEdit(({ site }) => site?.node === node);
    return { id: node, name: nameOfStep(step) ?? usersNameOf(value) ?? 'a value', edit };
  });
  const unknown = sourcesOf(value).flatMap((source) => changeablesInUnknown(source, owner));
  return uniqueBy([...written, ...unknown], ({ id }) => id);
}

function changeablesInUnknown(source: Unknown, owner: ResourceInstance): Changeable[] {
  const { cause, term } = source;
  const { evaluation } = owner.module;
  const readBy = (accepts: (other: Unknown) => boolean): Changeable[] => [
    { id: term, name: render(source), edit: supposeOtherUnknown(accepts) },
  ];
  if (cause?.kind === 'resource') {
    const instance = evaluation.instances.get(cause.address);
    const echo =
      instance?.declaration.mode === 'data' &&
      evaluation.project.facts.echoedBy(instance.declaration.type, cause.path.top);
    if (instance && echo) return changeablesIn(instance.attribute(echo.argument), instance);
    const isOwnModules = instance?.module.definition.owner !== 'user' && instance?.module === owner.module;
    // A new resource has all its attributes anew.
    return isOwnModules
      ? []
      : readBy((other) => other.cause?.kind === 'resource' && other.cause.address.equals(cause.address));
  }
  const path = cause && 'path' in cause ? cause.path : undefined;
  return path === undefined
    ? []
    : readBy(({ cause: other }) => other !== undefined && 'path' in other && isWithinDotted(path, String(other.path)));
}

/** The keys that a value takes from an input by name, whether or not they are there: `each.value.a`, `lookup(var.x, "a")`. */
export function keysTakenBy(value: Value): { readonly from: string; readonly key: string }[] {
  return usersAncestry(value).flatMap(({ site: { file, node } }) => {
    const [from, key] = selectionIn(node);
    const isInput =
      from &&
      referencesIn(from).some(({ kind, node: whole }) => whole === from && ['each', 'var', 'local'].includes(kind));
    return isInput && key !== undefined ? { from: spanText(file, from), key: String(key) } : [];
  });
}

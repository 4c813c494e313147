// Decides whether something is certain, may hold, or is not supported by anything that the author wrote.
import type { ModuleInstance } from '../instances/module-instance';
import type { ResourceInstance } from '../instances/resource-instance';
import { doubtAboutInputs, doubtAboutInstance } from '../plan/doubts';
import { reason, type Reason } from '../plan/reason';
import { isWithinDotted } from '../terraform/attribute-path';
import { casesOf, outcomes, type Assumption, type Case, type Guard } from '../values/choice';
import { isLength } from '../values/conditions';
import { restsOnDefault } from '../values/provenance';
import { sourcesOf, variableInPath } from '../values/unknown';
import { isFalse, isPrimitive, type Settled, type Unknown, type Value } from '../values/value';

export interface Certainty {
  /** Otherwise it may hold: on a root variable's default, an open input's branch, or a module in doubt. */
  readonly certain: boolean;
  /** Why not, where that lies in the inputs. */
  readonly doubt?: Reason | undefined;
}

export interface Evidence extends Case, Certainty {}

/** It is off by default or may not exist, or its root's inputs or its module's release are a guess. Nothing about it is then certain. */
export function doubtAbout(resource: ResourceInstance): Reason | undefined {
  const { evaluation } = resource.module;
  return evaluation.isDormant
    ? reason('off-by-default')
    : (doubtAboutInputs(evaluation) ?? doubtAboutInstance(resource));
}

export function doubtOfDefault(...values: readonly Value[]): Reason | undefined {
  return values.some(restsOnDefault) ? reason('on-a-default') : undefined;
}

export function isInDoubt(resource: ResourceInstance): boolean {
  return doubtAbout(resource) !== undefined;
}

/** The same case, with one more reason why it need not hold, if there is one. */
export function weakened({ guard, values, doubt: own }: Case & Partial<Evidence>, why: Reason | undefined): Evidence {
  const doubt = own ?? why;
  return { guard, values, doubt, certain: doubt === undefined };
}

/** The guards under which an instance exists. */
export function situationsOf(resource: ResourceInstance): Guard[] {
  return outcomes(resource.presence)
    .filter(({ value }) => !isFalse(value))
    .map(({ guard }) => guard);
}

/**
 * Whether `holds` is true of these values when the group exists. Pass a block's `presence` among them, and test it
 * with `isTrue`. The result is the case that shows it, or undefined when there is no evidence.
 */
export function evidenceFor(
  group: ResourceInstance,
  values: readonly Value[],
  holds: (values: readonly Settled[]) => boolean,
): Evidence | undefined {
  const cases = situationsOf(group).flatMap((situation) =>
    casesOf(values, situation).map((each) => ({ ...each, situation })),
  );
  const showing = cases.filter((each) => holds(each.values));
  const [first] = showing;
  if (!first) return undefined;
  if (showing.length === cases.length)
    return weakened(first, doubtOfDefault(...showing.flatMap((each) => each.values)) ?? doubtAbout(group));
  const witness = showing.find(({ guard, situation }) =>
    canBeTaken(guard, situation.length, group.module.evaluation.root),
  );
  return witness && weakened(witness, doubtOfDefault(...witness.values) ?? reason('open-condition'));
}

/** Whether inputs can be chosen that satisfy a guard. Its first `given` assumptions are taken for granted. */
function canBeTaken(guard: Guard, given: number, root: ModuleInstance): boolean {
  return guard.slice(given).every((assumption) => {
    const { question } = assumption.test;
    const sources = sourcesOf(question);
    if (!sources.every(({ cause }) => cause.kind === 'input')) return false;
    const paths = inputsAskedIn(assumption);
    // A validation is tried on whole values only, so it may rule out what is asked of a part or through a function.
    const isValidated = (path: string): boolean =>
      hasValidation(root, path) &&
      !(assumption.test.equals && path === `var.${variableInPath(path)}` && asksInputDirectly(question));
    if (paths.some(isValidated)) return false;
    return guard.every((other) => other === assumption || areIndependent(assumption, other));
  });
}

function inputsAskedIn({ test }: Assumption): string[] {
  return sourcesOf(test.question).flatMap(({ cause }) => (cause.kind === 'input' ? [cause.path] : []));
}

function hasValidation(root: ModuleInstance, path: string): boolean {
  const variable = root.variableDeclared(variableInPath(path) ?? '');
  return variable?.contents.blocks.some(({ node }) => node.type.text === 'validation') ?? false;
}

/** A question put straight to an input. Contradictions among these are already ruled out when a guard is built. */
function asksInputDirectly(question: Unknown): boolean {
  return question.operands.every(
    (operand) => isPrimitive(operand) || (operand.kind === 'unknown' && operand.cause !== undefined),
  );
}

/** Two questions about one input, such as `length(x) > 0` and `x == ""`, may contradict each other unseen. */
function areIndependent(first: Assumption, second: Assumption): boolean {
  if (asksInputDirectly(first.test.question) && asksInputDirectly(second.test.question)) return true;
  const overlaps = (whole: string, part: string, asked: Assumption): boolean => {
    if (!isWithinDotted(part, whole)) return false;
    // How many elements there are says nothing of what is in one.
    return !(part.startsWith(`${whole}[*]`) && asked.test.atLeast && isLength(asked.test.atLeast.subject));
  };
  return inputsAskedIn(first).every((a) =>
    inputsAskedIn(second).every((b) => !overlaps(a, b, first) && !overlaps(b, a, second)),
  );
}

import { siteOf } from '../expressions/context';
import { evaluate } from '../expressions/evaluate';
import type { ResourceInstance } from '../instances/resource-instance';
import type { Expression } from '../syntax/tree';
import { ANY_KEY, localNameIn, printName } from '../terraform/address';
import { AttributePath, stepsOf, type PathStep } from '../terraform/attribute-path';
import { partAt } from '../values/parts';
import { marksDiffer, takenFrom } from '../values/provenance';
import { string, UNSET, type Value } from '../values/value';
import { isStandingUpstream, withDoubt, type Difference, type ResourceChange } from './change';
import type { Planner } from './planner';
import { surestFirst } from './propagation';
import { reason, type Reason } from './reason';
import { strictnessOf } from './relation';
import { allOf, certainly, doubted, endsInstance, isGraver, mainReason, surelyChanges } from './verdict';

const PATH = AttributePath.of('replace_triggered_by');

/** A create that failed, or `terraform taint`, has marked the instance for replacement. */
export const TAINTED: Difference = {
  path: AttributePath.of('(tainted)'),
  before: undefined,
  after: undefined,
  verdict: certainly('replace'),
};

/** The replacements that `replace_triggered_by` asks for. Only an update or a replacement sets one off. */
export function triggeredReplacements(planner: Planner, after: ResourceInstance): Difference[] {
  return after.lifecycle.replaceTriggeredBy.flatMap((trigger) => {
    const target = targetOf(after, trigger);
    const { instances, path } = target;
    return instances.flatMap((instance): Difference | [] => {
      const change = planner.changeOf(instance);
      if (!isGraver(change.verdict.atMost, 'create')) return [];
      const source = { kind: 'attribute', address: instance.address, path } as const;
      const causes =
        path.steps.length === 0
          ? change.differences
          : change.differences.flatMap((each) => partOfDifference(planner, change, each, path));
      // One that only may have been there before has no differences to go by.
      const own = change.before ? allOf(causes.map(({ verdict }) => verdict)) : change.verdict;
      const event = endsInstance(change.verdict.atMost) ? 'replaced' : 'updated';
      const why = surelyChanges(own) ? undefined : reason('may-change', instance.address, mainReason(own));
      const computed = path.steps.length > 0 ? planner.propagation.behind(valueOf(after, trigger)) : [];
      const upstream = surestFirst([
        ...(own.atMost !== 'none' ? [{ source, event, change, causes, doubt: why } as const] : []),
        ...computed,
      ]);
      const [surest] = upstream;
      if (!surest) return [];
      const doubt =
        surest.doubt ?? target.doubt ?? (mayMiss(instance, target) ? reason('trigger-may-miss') : undefined);
      const verdict = doubted(certainly('replace'), doubt);
      return {
        path: PATH,
        before: undefined,
        after: undefined,
        verdict,
        upstream,
        standing: isStandingUpstream(surest),
      };
    });
  });
}

export function instancesThatTrigger(owner: ResourceInstance): ResourceInstance[] {
  return owner.lifecycle.replaceTriggeredBy.flatMap((trigger) => targetOf(owner, trigger).instances);
}

/** What a trigger names. */
interface Target {
  readonly instances: readonly ResourceInstance[];
  /** Empty for the whole resource. */
  readonly path: AttributePath;
  /** For each step of the path, whether it is written in brackets. */
  readonly indexed: readonly boolean[];
  readonly doubt: Reason | undefined;
}

function targetOf(owner: ResourceInstance, trigger: Expression): Target {
  const steps = stepsOf(trigger) ?? [];
  const named = localNameIn(steps.map(({ name }) => name));
  const all = (named && owner.module.instancesOf(printName(named.name))?.instances) ?? [];
  const rest = steps
    .slice(named?.length)
    .map(({ name, index }) => (index ? valueOf(owner, index) : string(name ?? '')));
  const key = steps[named?.length ?? 0]?.index && all[0]?.key !== undefined ? rest.shift() : undefined;
  const known = (value: Value | undefined): PathStep[] =>
    value?.kind === 'string' || value?.kind === 'number' ? [value.value] : [];
  const path = AttributePath.of(...rest.flatMap(known));
  const [wanted] = known(key);
  const instances = all.filter(
    (each) => wanted === undefined || each.key === ANY_KEY || String(each.key) === String(wanted),
  );
  const isOpen = key !== undefined && wanted === undefined && instances.length > 1;
  const indexed = steps.slice(steps.length - rest.length).map(({ index }) => index !== undefined);
  return { instances, path, indexed, doubt: isOpen ? reason('open-condition') : undefined };
}

/** Unlike an expression, a trigger finds a map's key only in brackets, and an object's attribute only after a dot. */
function mayMiss(instance: ResourceInstance, { path, indexed }: Target): boolean {
  return path.steps.some((step, at) => {
    if (at === 0 || typeof step !== 'string') return false;
    const type = instance.factOf(AttributePath.of(...path.steps.slice(0, at)))?.type ?? 'any';
    const written = partAt(instance.body.argument(path.top), path.steps.slice(1, at));
    return indexed[at] !== (type === 'any' ? written?.kind === 'map' : type.startsWith('map('));
  });
}

/** The difference, if it touches the attribute. */
function partOfDifference(
  planner: Planner,
  { after: instance }: ResourceChange,
  difference: Difference,
  attribute: AttributePath,
): Difference | [] {
  if (difference.path.steps.length === 0) return [];
  const forMarks = (): Difference | [] =>
    planner.pairing.moves.program() === 'opentofu' ? [] : withDoubt(difference, reason('marks-may-trigger'));
  if (attribute.contains(difference.path)) return difference.onlyMarks ? forMarks() : difference;
  const steps = attribute.stepsBelow(difference.path);
  if (!steps) return [];
  const [before, after] = [partAt(difference.before, steps), partAt(difference.after, steps)];
  if (!before || !after) return difference.onlyMarks ? forMarks() : withDoubt(difference, reason('not-comparable'));
  const relation = planner.relate(before, after, strictnessOf(instance?.factOf(difference.path)));
  if (relation !== 'same') return withDoubt(difference, relation === 'different' ? undefined : relation);
  // Where an object becomes a map, the trigger finds its part on one side only, which counts as a change.
  const isMapAt = (whole: Value | undefined, at: number): boolean => partAt(whole, steps.slice(0, at))?.kind === 'map';
  if (steps.some((_, at) => isMapAt(difference.before, at) !== isMapAt(difference.after, at))) {
    return withDoubt(difference, reason('trigger-may-miss'));
  }
  const within = (whole: Value | undefined, part: Value): Value => takenFrom(whole ?? UNSET, part);
  return marksDiffer(within(difference.before, before), within(difference.after, after)) ? forMarks() : [];
}

function valueOf({ body, module }: ResourceInstance, node: Expression): Value {
  return module.evaluation.named(PATH.top, siteOf(body.context, node), () => evaluate(node, body.context));
}

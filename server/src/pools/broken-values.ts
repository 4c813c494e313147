// What an edit leaves failing or dangling, where no plan would get as far as a difference.
import type { BodyInstance } from '../instances/body-instance';
import type { Evaluation } from '../instances/evaluation';
import type { ModuleInstance } from '../instances/module-instance';
import type { Planner } from '../plan/planner';
import { asWritten } from '../plan/prior-state';
import { referringPartsOf } from '../project/dependencies';
import { CALL_META_ARGUMENTS, META_ARGUMENTS } from '../terraform/declarations';
import { isDeclared, type ModuleDefinition } from '../terraform/module-definition';
import { referencesIn } from '../terraform/reference';

/** A value of the user's that now fails in some branch, or a reference to something that is no longer declared. */
export function newlyBroken(planner: Planner, before: Evaluation): string | undefined {
  const { after } = planner.pairing;
  const edited = usersModules(after).flatMap((module) => {
    const earlier = before.moduleAt(module.address);
    evaluateAll(module, earlier && planner.untouched ? { planner, earlier } : undefined);
    return earlier?.definition === module.definition ? [] : [[module.definition, earlier?.definition] as const];
  });
  const failing = (): string | undefined => [...after.failing].find((name) => !before.failing.has(name));
  // Only what has been evaluated is known to fail.
  if (failing() !== undefined) for (const module of usersModules(before)) evaluateAll(module, undefined);
  const dangling = [...new Map(edited)].flatMap(([later, earlier]) =>
    danglingIn(later).filter((name) => !earlier || !danglingIn(earlier).includes(name)),
  );
  return failing() ?? dangling[0];
}

export function usersModules({ root }: Evaluation): ModuleInstance[] {
  return [...root.descendants(({ definition }) => definition.owner === 'user')];
}

export function isSameOutput(
  { untouched }: Planner,
  before: ModuleInstance,
  after: ModuleInstance,
  name: string,
): boolean {
  const [earlier, later] = [before, after].map(({ definition }) =>
    definition.outputs.get(name)?.contents.attributes.get('value'),
  );
  return !!later && !!untouched?.isProvablySame([before, earlier], [after, later]);
}

/** With `edit`, it leaves out what that provably does not touch. */
function evaluateAll(module: ModuleInstance, edit: { planner: Planner; earlier: ModuleInstance } | undefined): void {
  const { locals, outputs, resources } = module.definition;
  const untouched = edit?.planner.untouched;
  for (const [name, local] of locals)
    if (!edit || !untouched?.isProvablySame([edit.earlier, edit.earlier.definition.locals.get(name)], [module, local]))
      module.local(name);
  for (const name of outputs.keys())
    if (!edit || !isSameOutput(edit.planner, edit.earlier, module, name)) module.output(name);
  for (const instance of [...resources.keys()].flatMap((key) => module.instancesOf(key)?.instances ?? [])) {
    const stored = asWritten(edit?.planner.pairing.predecessorOf(instance));
    if (!stored || !untouched?.isWholeBodyUnchanged(stored.body, instance.body)) evaluateBody(instance.body);
  }
  for (const instance of module.allCalls())
    for (const name of instance.call.declaration.contents.attributes.keys())
      if (!CALL_META_ARGUMENTS.includes(name)) instance.input(name);
}

function evaluateBody(body: BodyInstance): void {
  for (const name of body.names().filter((each) => !META_ARGUMENTS.has(each))) {
    body.argument(name);
    for (const block of body.blocks(name)) evaluateBody(block.body);
  }
}

function danglingIn(definition: ModuleDefinition): string[] {
  const { resources, calls, outputs, locals } = definition;
  const parts = [resources, calls, outputs].flatMap((table) => [...table.values()]).flatMap(referringPartsOf);
  return [...parts, ...[...locals.values()].map(({ node }) => node)]
    .flatMap(referencesIn)
    .filter((reference) => !isDeclared(definition, reference))
    .map(({ key }) => `a reference to ${key}`);
}

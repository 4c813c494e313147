// A plan's variables as a root's inputs. What a file in sight gives as well stays that file's, so it keeps its line.
import { Evaluation } from '../../instances/evaluation';
import { terraformRoot } from '../../plan/recorded/written';
import { Configuration } from '../../pools/configuration';
import { asSecret } from '../../plan/recorded/agreement';
import { layerOf, stacked, type InputLayer } from '../../project/inputs';
import { unitCallOf } from '../../project/module-tree';
import type { Environment } from '../../project/root';
import { declaredType } from '../../project/variable-rules';
import { holdsSecret, Secret, type Attributes, type Recorded } from '../../recorded/attributes';
import { jsonOf } from '../../recorded/changed-parts';
import { storedValueOf } from '../../recorded/values';
import { parseFile } from '../../syntax/parse';
import type { Declaration } from '../../terraform/declarations';
import { convert } from '../../values/convert';
import { isWhollyKnown, type Value } from '../../values/value';
import type { RootModel } from '../root-model';

/** No file has this text, so nothing may point at it. */
export const PLAN_VARIABLES = 'plan.tfvars.json';

export interface PlanInputs {
  readonly environment: Environment;
  /** The variables that the run set otherwise than the files do. */
  readonly overrides: Attributes;
}

/** A plan has every variable, so nothing in it rests on a default. */
function completed(environment: Environment): Environment {
  return { ...environment, isComplete: true, doubt: undefined };
}

export function inputsIn(model: RootModel, environment: Environment, variables: Attributes): PlanInputs {
  const module = terraformRoot(new Evaluation({ ...model.project, memories: new Map() }, completed(environment)));
  const overrides = [...variables].filter(([name, planned]) => {
    const [declaration, value] = [module.definition.variables.get(name), module.variable(name)];
    if (!declaration || !value) return false;
    // A unit's input that we know only in part is still the unit's.
    return isWhollyKnown(value) ? !agree(value, planned, declaration) : !unitCallOf(model.tree);
  });
  return { environment, overrides: new Map(overrides) };
}

function agree(value: Value, planned: Recorded, declaration: Declaration): boolean {
  if (planned instanceof Secret) return planned.equals(asSecret(value));
  const converted = convert(storedValueOf(planned), declaredType(declaration));
  return isWhollyKnown(converted) && asSecret(converted).equals(asSecret(value));
}

export function configurationWith({ project }: RootModel, { environment, overrides }: PlanInputs): Configuration {
  const inputsIn = (each: Environment): InputLayer => stacked([project.root.inputsIn(each), layerWith(overrides)]);
  const root = { ...project.root, doubt: undefined, inputsIn };
  return new Configuration({ ...project, root, memories: new Map() }, completed(environment));
}

function layerWith(overrides: Attributes): InputLayer {
  const open = new Map([...overrides].filter(([, value]) => !holdsSecret(value)));
  const layer = layerOf(parseFile(PLAN_VARIABLES, JSON.stringify(jsonOf(open)), 'described'));
  return { ...layer, entryFor: (name) => layer.entryFor(name) ?? (overrides.has(name) ? 'hidden' : undefined) };
}

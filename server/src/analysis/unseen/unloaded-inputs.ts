// Both sides of a comparison get the values that we see. An edit can also stop a value from arriving in a real run.
import { ancestors, child, isInsideAny, relative } from '../../files/paths';
import { variablesBehindGroups } from '../../pools/group-inputs';
import { placeOfHolder } from '../../instances/places';
import { rootModuleOf, unitCallOf } from '../../project/module-tree';
import type { Environment } from '../../project/root';
import type { Attribute } from '../../syntax/tree';
import { withoutLayout } from '../../syntax/walk';
import type { Declaration, Declared } from '../../terraform/declarations';
import { isDataFile, isScript, SETTINGS_FILE, VARIABLE_PREFIX } from '../../terraform/file-kinds';
import { wholeFile, type Place } from '../../terraform/problem';
import { cached, lazy } from '../../text/caching';
import { NO_ENVIRONMENT } from '../environments';
import { locate } from '../locations';
import type { Unseen } from '../results';
import type { RootModel } from '../root-model';
import { entriesIn } from './input-files';
import { textAt } from './reading';

/** Where pipelines are kept, in a root's folder or in one above it. */
const PIPELINE_FOLDERS = ['.github/workflows', '.gitlab', '.circleci', '.buildkite', 'ci', 'scripts', 'bin'];

const SAMPLE = /(?<![a-z])(?:examples?|samples?|templates?|fixtures?|tests\/|archived?\/)/i;

interface Sides {
  readonly earlier: RootModel;
  readonly present: RootModel;
  /** Whether the user has said which var files a run passes. */
  readonly areVarFilesNamed: boolean;
  /** Takes the files and folders that were looked at. */
  readonly searched: Set<string>;
}

export function unloadedInputs(sides: Sides): Unseen[] {
  const { earlier, present } = sides;
  // A unit's own files say all that it is given.
  if ([earlier, present].some(({ tree }) => unitCallOf(tree) || tree.root.definition.damaged)) return [];
  const behindGroups = lazy(() => variablesBehindGroups(earlier.tree));
  return [...rootModuleOf(earlier.tree).definition.variables.values()].flatMap((variable): Unseen | [] => {
    const find = wayToLose(variable, sides);
    const found = find && behindGroups().has(variable.name) ? find() : undefined;
    return found ? { ...locate(found.at), reason: 'environment-changed', message: found.message } : [];
  });
}

/** Most variables are set as they were. For the others, the search that has to follow. */
function wayToLose(variable: Declaration, sides: Sides): (() => Found | undefined) | undefined {
  const [before, after] = [sides.earlier, sides.present].map((model) =>
    automaticInputsOf(model).entryFor(variable.name),
  );
  if (typeof before === 'string' || typeof after === 'string') return undefined;
  const declared = rootModuleOf(sides.present.tree).definition.variables.get(variable.name);
  if (!declared) return before ? undefined : () => cutOffFromPipeline(variable, undefined, sides);
  const [was, is] = [
    before ?? variable.contents.attributes.get('default'),
    after ?? declared.contents.attributes.get('default'),
  ];
  const isEdited = was && is && was.file.text !== is.file.text && textOf(was) !== textOf(is);
  const hidden = isEdited ? () => hiddenByVarFiles(declared, is, sides) : undefined;
  if (before && !after) return () => noLongerLoaded(declared, before, sides) ?? hidden?.();
  return !before && after ? () => cutOffFromPipeline(variable, after, sides) ?? hidden?.() : hidden;
}

const automaticInputsOf = cached(({ project }: RootModel) => project.root.inputsIn(NO_ENVIRONMENT));

interface Found {
  readonly at: Place;
  readonly message: string;
}

/** Without a default, a run that lacks the file stops and asks. */
function noLongerLoaded(variable: Declaration, before: Declared<Attribute>, sides: Sides): Found | undefined {
  const fallback = variable.contents.attributes.get('default');
  if (!fallback || sides.areVarFilesNamed || textOf(fallback) === textOf(before)) return undefined;
  const entry = sides.present.environments
    .map((environment) => entryIn(sides.present, environment, variable))
    .find((each) => each !== undefined && textOf(each) === textOf(before));
  if (!entry) return undefined;
  const message = `A group rests on ${variable.key}. In the baseline Terraform loaded its value by itself, but it does not load this file, so a run without -var-file takes the default. Pass it in every run, and name it under "varFiles" in ${SETTINGS_FILE}.`;
  return { at: placeOfHolder(entry), message };
}

/** Where every var file that overrides it is a guess, a sample or new, a real run may well pass none of them. */
function hiddenByVarFiles(variable: Declaration, edited: Declared<Attribute>, sides: Sides): Found | undefined {
  const { earlier, present, areVarFilesNamed } = sides;
  const hadNone = earlier.environments.every(({ varFiles }) => varFiles.length === 0);
  const hides = (environment: Environment): boolean => {
    const path = entryIn(present, environment, variable)?.file.path;
    if (path === undefined || !environment.varFiles.includes(path)) return false;
    return hadNone || environment.doubt !== undefined || SAMPLE.test(relative(present.project.root.id, path));
  };
  if (areVarFilesNamed || !present.environments.every(hides)) return undefined;
  const message = `A group rests on ${variable.key}. Each var file that was found overrides this value, but a run without -var-file takes it. List the root's "environments" in ${SETTINGS_FILE}, so that the real ones are compared.`;
  return { at: placeOfHolder(edited), message };
}

/** One with no default is open, and the comparison itself says that it cannot tell. */
function cutOffFromPipeline(
  variable: Declaration,
  shadow: Declared<Attribute> | undefined,
  sides: Sides,
): Found | undefined {
  const { earlier, present } = sides;
  const tookDefault = earlier.environments.some((each) => !each.isComplete && !entryIn(earlier, each, variable));
  if (!tookDefault || !variable.contents.attributes.has('default')) return undefined;
  const key = VARIABLE_PREFIX + variable.name;
  const pipeline = pipelineThatSets(key, sides);
  if (pipeline === undefined) return undefined;
  const loss = shadow ? 'this value now beats it' : `the root no longer declares ${variable.key}`;
  const message = `${relative(present.project.root.id, pipeline)} sets ${key}, on which a group rested, and ${loss}. The comparison assumes that the default was in use, so read the plan for this change.`;
  return { at: shadow ? placeOfHolder(shadow) : wholeFile(variable.file.path), message };
}

function pipelineThatSets(key: string, { present: { project, loader }, searched }: Sides): string | undefined {
  const folders = ancestors(project.root.id)
    .filter((folder) => isInsideAny(project.readableFolders, folder))
    .flatMap((folder) => [folder, ...PIPELINE_FOLDERS.map((name) => child(folder, name))]);
  const paths = folders.flatMap((folder) =>
    loader.namesIn(folder, 'file').flatMap((name) => (isScript(name) || isDataFile(name) ? child(folder, name) : [])),
  );
  for (const path of [...folders, ...paths]) searched.add(path);
  return paths.find((path) => {
    const text = textAt(loader, path);
    return text?.includes(key) && entriesIn(path, text).some(({ keys }) => keys.includes(key));
  });
}

function entryIn(
  { project }: RootModel,
  environment: Environment,
  { name }: Declaration,
): Declared<Attribute> | undefined {
  const entry = project.root.inputsIn(environment).entryFor(name);
  return typeof entry === 'object' ? entry : undefined;
}

function textOf({ file, node }: Declared<Attribute>): string {
  return withoutLayout(file, node.value);
}

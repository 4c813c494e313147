// One root can set the variables of another, through HCP Terraform or a service like it.
import { child } from '../../files/paths';
import { treeOf } from '../../pools/configuration';
import type { InputLayer } from '../../project/inputs';
import type { Loader } from '../../project/loader';
import { lookupOf, type ModuleNode } from '../../project/module-tree';
import { folderRoot } from '../../project/root';
import type { Node } from '../../syntax/tree';
import { literalString, type CallDeclaration, type Declaration, type Declared } from '../../terraform/declarations';
import { isVarFile, VARIABLE_PREFIX } from '../../terraform/file-kinds';
import type { ModuleDefinition } from '../../terraform/module-definition';
import { likelyRename } from '../../text/grouping';
import { NO_ENVIRONMENT } from '../environments';
import type { Unseen } from '../results';
import { changedEntries, mapSides, type FlatEntry } from './entries';
import { hclEntries, memberOf, type Resolve } from './hcl-entries';
import { changedInputs } from './named-inputs';
import { locateEntry, nameOfFolder, type Scene } from './scene';

/** These can set a Terraform variable by its own name. */
const SETTERS = ['tfe_variable', 'scalr_variable', 'env0_configuration_variable', 'terrakube_workspace_variable'];
/** These set one only through the environment, as `TF_VAR_name`. */
const ENVIRONMENT_SETTER = /^(?:spacelift_environment|gitlab_(?:project|group)|github_actions(?:_\w+)?)_variable$/;
const SETTING_MODULE = /\/(?:tfe|scalr|spacelift|env0)(?:$|\/\/)|terraform-(?:tfe|scalr|spacelift|env0)-/;
const NAME_ARGUMENTS = ['key', 'name', 'variable_name'];
const VALUE_ARGUMENTS = ['value', 'value_wo', 'value_wo_version', 'count', 'for_each', ...NAME_ARGUMENTS];
/** Where the variable is set. */
const TARGET_ARGUMENT = /^(?:workspace|variable_set|stack|context|environment|project)_id$/;

export function workspaceVariablesIn(folder: string, scene: Scene): Unseen[] {
  const entries = scene.remember(folder, 'variables', () => {
    const { before, after } = mapSides(scene.loaders, (loader) => loader.namesIn(folder, 'file').filter(isVarFile));
    // A var file that only comes or only goes is an environment that does.
    const isKept = (name: string): boolean => before.includes(name) && after.includes(name);
    const mayBeRenamed = likelyRename(before, after) !== undefined;
    const labelOf = (name: string): string | undefined => (isKept(name) ? name : mayBeRenamed ? 'renamed' : undefined);
    return mapSides(scene.loaders, (loader) => settingsIn(loader, folder, labelOf));
  });
  if (changedEntries(entries).length === 0) return [];
  const others = scene.roots().filter((root) => root.folder !== folder);
  return changedInputs(entries, others, true).map(({ name, root, entry }) => ({
    ...locateEntry(entry),
    reason: 'workspace-variable',
    message: `This edit may change the workspace variable ${name}, on which a node group in ${nameOfFolder(root.folder, scene.folders)} rests. Keep the value in a var file of that root, or read that workspace's plan before you apply.`,
  }));
}

function settingsIn(loader: Loader, folder: string, labelOf: (varFile: string) => string | undefined): FlatEntry[] {
  const definition = loader.module(folder);
  if (!definition) return [];
  const root = folderRoot(loader, definition);
  const node = treeOf(root).root;
  const calls = [...definition.calls.values()].filter((call) => callsSetter(node, call));
  const resources = settersIn(definition);
  if (calls.length + resources.length === 0) return [];
  const entriesWith = (paths: readonly string[]): FlatEntry[] =>
    entriesOfAll(resources, calls, resolverFor(definition, root.inputsIn({ ...NO_ENVIRONMENT, varFiles: paths })));
  const usual = entriesWith([]);
  const ofVarFile = (name: string): FlatEntry[] =>
    changedEntries({ before: usual, after: entriesWith([child(folder, name)]) })
      .filter(({ isRemoved }) => !isRemoved)
      .map(({ keys, value, at }) => ({ keys: [`#${labelOf(name)}`, ...keys], value, at }));
  return [
    ...usual,
    ...loader
      .namesIn(folder, 'file')
      .filter((name) => isVarFile(name) && labelOf(name))
      .flatMap(ofVarFile),
  ];
}

function entriesOfAll(
  resources: readonly Declaration[],
  calls: readonly Declaration[],
  resolve: ReturnType<typeof resolverFor>,
): FlatEntry[] {
  return [
    ...resources.flatMap((resource) => entriesOfSetter(resource, resolve)),
    ...calls.flatMap(({ key, contents }) =>
      // A call's own arguments are the wrapper's variables; only keys inside them can be another root's.
      hclEntries([...contents.attributes.values()], resolve).map(({ keys: [argument, ...inner], ...entry }) => ({
        ...entry,
        keys: [`#${key} ${argument}`, ...inner],
      })),
    ),
  ];
}

function settersIn({ resources }: ModuleDefinition): Declaration[] {
  return [...resources.values()].filter(
    ({ mode, type }) => mode === 'managed' && (SETTERS.includes(type) || ENVIRONMENT_SETTER.test(type)),
  );
}

function callsSetter(from: ModuleNode, call: CallDeclaration): boolean {
  const callee = from.children.get(call.name);
  if (!callee) return lookupOf(from, call).sources?.some((source) => SETTING_MODULE.test(source)) ?? false;
  const { definition } = callee;
  return settersIn(definition).length > 0 || [...definition.calls.values()].some((inner) => callsSetter(callee, inner));
}

function entriesOfSetter({ key, contents }: Declaration, resolve: Resolve): FlatEntry[] {
  const argumentsNamed = (isWanted: (name: string) => boolean): Declared<Node>[] =>
    [...contents.attributes].flatMap(([name, declared]) => (isWanted(name) ? declared : []));
  const values = hclEntries(
    argumentsNamed((name) => VALUE_ARGUMENTS.includes(name)),
    resolve,
  );
  const name = NAME_ARGUMENTS.map((each) => literalString(contents, each)).find((each) => each !== undefined);
  // With a computed name, the keys of whatever it loops over are the names.
  if (name === undefined)
    return values.map((entry) => ({ ...entry, keys: [`#${key}`, `#${entry.keys[0]}`, ...entry.keys.slice(1)] }));

  const kind = literalString(contents, 'category') ?? literalString(contents, 'type') ?? '';
  const isEnvironment = ENVIRONMENT_SETTER.test(key.split('.', 1)[0] ?? '') || /^(?:env|shell)/i.test(kind);
  if (isEnvironment !== name.startsWith(VARIABLE_PREFIX)) return [];
  // The resource's address is left out, so that renaming it is no edit.
  const target = hclEntries(argumentsNamed((each) => TARGET_ARGUMENT.test(each))).map(({ value }) => value);
  const variable = isEnvironment ? name : VARIABLE_PREFIX + name;
  return values.map((entry) => ({ ...entry, keys: [variable, `#${JSON.stringify([target, entry.keys])}`] }));
}

function resolverFor({ locals, variables }: ModuleDefinition, inputs: InputLayer): Resolve {
  return ([kind, name = '', ...members]) => {
    const given =
      kind === 'var' ? (inputs.entryFor(name) ?? variables.get(name)?.contents.attributes.get('default')) : undefined;
    const written = kind === 'local' ? locals.get(name) : given;
    return typeof written === 'object'
      ? [{ ...memberOf({ file: written.file, node: written.node.value }, members), label: name }]
      : [];
  };
}

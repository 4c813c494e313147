import { variablesBehindGroups } from '../../pools/group-inputs';
import { rootModuleOf, unitCallOf, type ModuleTree } from '../../project/module-tree';
import { attributeNamed } from '../../syntax/walk';
import { VARIABLE_PREFIX } from '../../terraform/file-kinds';
import { variablesThroughLocals } from '../../terraform/uses';
import type { RootModel } from '../root-model';

/** `instanceTypes`, `INSTANCE-TYPES` and `TF_VAR_instance_types` all give `instance_types`. */
export function plainName(key: string): string {
  return (key.startsWith(VARIABLE_PREFIX) ? key.slice(VARIABLE_PREFIX.length) : key)
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replaceAll('-', '_')
    .toLowerCase();
}

/** A root that may hold node groups, as the names of its variables. It holds on to no tree. */
export class GroupRoot {
  /** By their plain names. */
  readonly variables: ReadonlyMap<string, string>;
  private behind: ReadonlySet<string> | undefined;
  private open: ReadonlySet<string> | undefined;

  constructor(
    readonly folder: string,
    variables: ReadonlySet<string>,
    /** Those of its environments. */
    readonly varFiles: readonly string[],
    /** With other roots around, a region that a pipeline passes may be any one's. */
    private readonly isAlone: boolean,
    private readonly load: () => RootModel | undefined,
  ) {
    this.variables = new Map([...variables].map((name) => [plainName(name), name]));
  }

  /** Those that a group depends on, or that say in which region or account it is. */
  groupInputs(): ReadonlySet<string> {
    return (this.behind ??= this.namesFrom(({ tree }) => [
      ...variablesBehindGroups(tree),
      ...(this.isAlone ? variablesOfPlace(tree) : []),
    ]));
  }

  /** Those that a group's own arguments rest on, and that no file sets. It evaluates every group. */
  openInputs(): ReadonlySet<string> {
    return (this.open ??= this.namesFrom((model) => this.openInputsOf(model)));
  }

  private namesFrom(find: (model: RootModel) => Iterable<string>): Set<string> {
    const model = this.load();
    return new Set(model && find(model));
  }

  private openInputsOf(model: RootModel): string[] {
    const { leadsToGroups, definition } = model.tree.root;
    // A unit's own files say all that it is given.
    if (unitCallOf(model.tree)) return [];
    // Evaluation tells nothing of a group that cannot be followed, or of a variable that is not declared.
    const untold = [...this.groupInputs()].filter((name) => !leadsToGroups || !definition.variables.has(name));
    return [...untold, ...model.configurations().flatMap((each) => [...each.openInputs()])];
  }
}

function variablesOfPlace(tree: ModuleTree): string[] {
  const { definition } = rootModuleOf(tree);
  const { attributes, blocks = [] } = definition.providers.get('aws')?.contents ?? {};
  const roles = blocks.flatMap(
    ({ node }) => (node.type.text === 'assume_role' && attributeNamed(node.body, 'role_arn')) || [],
  );
  return [...roles, attributes?.get('region')?.node ?? []]
    .flat()
    .flatMap((node) => variablesThroughLocals(definition, node));
}

import { basename } from '../files/paths';
import type { Attribute, Block, Owner, SourceFile } from '../syntax/tree';
import { cached } from '../text/caching';
import {
  contentsOf,
  declare,
  keyOfBlock,
  literalString,
  overridden,
  type CallDeclaration,
  type Declaration,
  type Declared,
  type ResourceDeclaration,
} from './declarations';
import { isOverrideFile } from './file-kinds';
import type { Problem } from './problem';
import type { Reference } from './reference';

/** What one folder declares, before anything is evaluated. */
export interface ModuleDefinition {
  readonly folder: string;
  readonly owner: Owner;
  readonly files: readonly SourceFile[];
  readonly variables: ReadonlyMap<string, Declaration>;
  readonly locals: ReadonlyMap<string, Declared<Attribute>>;
  /** By `key`. */
  readonly resources: ReadonlyMap<string, ResourceDeclaration>;
  readonly calls: ReadonlyMap<string, CallDeclaration>;
  readonly outputs: ReadonlyMap<string, Declaration>;
  /** By the name that selects one: `aws`, or `aws.ALIAS`. */
  readonly providers: ReadonlyMap<string, Declaration>;
  /** Every other top-level block: `moved`, `removed`, `import`, `terraform`, `check`. */
  readonly otherBlocks: readonly Declared<Block>[];
  /** A file could not be read or parsed whole, so something that looks absent may not be. */
  readonly damaged: boolean;
  readonly problems: readonly Problem[];
}

/** `files` are in loading order, overrides last. */
export function defineModule(
  folder: string,
  owner: Owner,
  files: readonly SourceFile[],
  unreadable: readonly Problem[],
): ModuleDefinition {
  const variables = new Map<string, Declaration>();
  const locals = new Map<string, Declared<Attribute>>();
  const resources = new Map<string, ResourceDeclaration>();
  const calls = new Map<string, CallDeclaration>();
  const outputs = new Map<string, Declaration>();
  const providers = new Map<string, Declaration>();
  const otherBlocks: Declared<Block>[] = [];
  const problems = [...unreadable, ...files.flatMap(syntaxProblems)];
  const damaged = problems.length > 0;

  for (const file of files) {
    const overrides = isOverrideFile(basename(file.path));
    const reportTwice = (key: string, first: Declared<unknown>, span: Problem['span']): void => {
      const message = `${key} is already declared in ${basename(first.file.path)}; only that one is analysed.`;
      problems.push({ kind: 'module', file, span, message });
    };
    const add = <T extends Declaration>(table: Map<string, T>, name: string, declaration: T): void => {
      const first = table.get(name);
      if (!first) table.set(name, declaration);
      else if (overrides) table.set(name, overridden(first, declaration));
      else reportTwice(declaration.key, first, declaration.node.type);
    };

    const own = declarationsIn(file);
    for (const local of own.locals) {
      const { name } = local.node;
      const earlier = locals.get(name.text);
      if (earlier && !overrides) reportTwice(`local.${name.text}`, earlier, name);
      else locals.set(name.text, local);
    }
    for (const each of own.resources) add(resources, each.key, each);
    for (const each of own.variables) add(variables, each.name, each);
    for (const each of own.calls) add(calls, each.name, each);
    for (const each of own.outputs) add(outputs, each.name, each);
    for (const each of own.providers) add(providers, each.key, each);
    for (const each of own.otherBlocks) otherBlocks.push(each);
  }
  return {
    folder,
    owner,
    files,
    variables,
    locals,
    resources,
    calls,
    outputs,
    providers,
    otherBlocks,
    damaged,
    problems,
  };
}

/** In one pass, as every keystroke makes a new definition. */
export const indexOfResources = cached(({ resources }: ModuleDefinition) => {
  const byType = new Map<string, ResourceDeclaration[]>();
  const [managedTypes, reads] = [new Set<string>(), [] as ResourceDeclaration[]];
  for (const each of resources.values()) {
    if (!byType.get(each.type)?.push(each)) byType.set(each.type, [each]);
    if (each.mode === 'data') reads.push(each);
    else if (each.mode === 'managed') managedTypes.add(each.type);
  }
  return { byType, managedTypes, reads };
});

/** Resources and data sources alike. It is asked once for each group, so it must not search the whole module. */
export function resourcesOfType(definition: ModuleDefinition, type: string): readonly ResourceDeclaration[] {
  return indexOfResources(definition).byType.get(type) ?? [];
}

interface FileDeclarations {
  readonly locals: Declared<Attribute>[];
  readonly resources: ResourceDeclaration[];
  readonly variables: Declaration[];
  readonly calls: CallDeclaration[];
  readonly outputs: Declaration[];
  readonly providers: Declaration[];
  readonly otherBlocks: Declared<Block>[];
}

const declarationsIn = cached((file: SourceFile): FileDeclarations => {
  const own: FileDeclarations = {
    locals: [],
    resources: [],
    variables: [],
    calls: [],
    outputs: [],
    providers: [],
    otherBlocks: [],
  };
  for (const block of file.body.blocks) {
    const kind = block.type.text;
    const [first = '', second = ''] = block.labels.map((label) => label.text);
    const declared = (key = keyOfBlock(block) ?? ''): Declaration => declare(file, block, key);
    if (kind === 'locals') {
      for (const node of block.body.attributes) own.locals.push({ file, node });
    } else if ((kind === 'resource' || kind === 'data') && second) {
      own.resources.push({ ...declared(), mode: kind === 'data' ? 'data' : 'managed', type: first, name: second });
    } else if (kind === 'variable' && first) own.variables.push(declared());
    else if (kind === 'module' && first) own.calls.push({ ...declared(), mode: 'module', type: '' });
    else if (kind === 'output' && first) own.outputs.push(declared());
    else if (kind === 'provider' && first) {
      const alias = literalString(contentsOf(file, block.body), 'alias');
      own.providers.push(declared(alias ? `${first}.${alias}` : first));
    } else own.otherBlocks.push({ file, node: block });
  }
  return own;
});

export function syntaxProblems(file: SourceFile): Problem[] {
  return file.errors.map(({ isUnreadable, message, ...span }) => ({
    kind: isUnreadable ? 'unreadable' : 'syntax',
    file,
    span,
    message,
  }));
}

export function isDeclared(definition: ModuleDefinition, { kind, name, key }: Reference): boolean {
  if (kind === 'resource') return definition.resources.has(key);
  const tables = { var: definition.variables, local: definition.locals, module: definition.calls };
  return kind === 'var' || kind === 'local' || kind === 'module' ? tables[kind].has(name) : true;
}

/** False for a folder of nothing but declarations, which other modules copy or link. Nobody plans that. */
export function makesAnything(definition: ModuleDefinition | undefined): boolean {
  return definition !== undefined && definition.resources.size + definition.calls.size > 0;
}

export function holdsFile({ files }: ModuleDefinition, { path }: Pick<SourceFile, 'path'>): boolean {
  return files.some((each) => each.path === path);
}

// Terraform Stacks, which are not evaluated: components call modules, and deployments give them their values.
import { child, resolve } from '../../files/paths';
import { variablesBehindGroupsIn } from '../../pools/group-inputs';
import { soundsLikeGroups } from '../../pools/opaque-modules';
import type { Loader } from '../../project/loader';
import type { Block, Node } from '../../syntax/tree';
import { attributeNamed, blocksOfType } from '../../syntax/walk';
import { contentsOf, literalFlag, literalString, type Declared } from '../../terraform/declarations';
import { isStackFile } from '../../terraform/file-kinds';
import { parseSource } from '../../terraform/module-source';
import { uniqueBy } from '../../text/grouping';
import type { Unseen } from '../results';
import { changedEntries, isWrittenKey, mapSides, type FlatEntry } from './entries';
import { hclEntries, memberOf, type Referent } from './hcl-entries';
import { parseAt } from './reading';
import { locateEntry, type Scene } from './scene';

const DECISIVE_ARGUMENTS = ['source', 'version', 'for_each', 'inputs', 'providers'];

export function stackEditsIn(folder: string, scene: Scene): Unseen[] {
  const before = new Stack(scene.loaders.before, folder);
  const after = new Stack(scene.loaders.after, folder, before);
  const changed = changedEntries(mapSides({ before, after }, (stack) => stack.groupEntries()));
  return uniqueBy(changed, ({ keys: [component], at }) => `${component} ${at.file.path}`).map((entry) => ({
    ...locateEntry(entry),
    reason: 'file-not-read',
    message: `Terraform Stacks are not evaluated, and this edit may reach the node groups of component ${JSON.stringify(entry.keys[0])}. Read the stack's plan, or give the module the same values in a var file.`,
  }));
}

class Stack {
  private readonly blocks: Declared<Block>[];

  constructor(
    private readonly loader: Loader,
    private readonly folder: string,
    /** A deployment that this one lacks only makes groups, and is left out. */
    earlier?: Stack,
  ) {
    const isNew = ({ type, labels }: Block): boolean =>
      type.text === 'deployment' && earlier?.ofType('deployment', labels[0]?.text).length === 0;
    this.blocks = loader
      .namesIn(folder, 'file')
      .filter(isStackFile)
      .flatMap((name) => {
        const file = parseAt(loader, child(folder, name));
        return file?.body.blocks.flatMap((node) => (isNew(node) ? [] : { file, node })) ?? [];
      });
  }

  /** All that feeds a group, under the name of its component. */
  groupEntries(): FlatEntry[] {
    const deployments = this.ofType('deployment').map(({ file, node }) => ({
      keys: [`#deployment ${node.labels[0]?.text}`],
      value: String(literalFlag(contentsOf(file, node.body), 'destroy') === true),
      at: { file, span: node.type },
    }));
    return this.ofType('component').flatMap((component) => {
      const own = this.entriesOfComponent(component);
      const name = component.node.labels[0]?.text ?? '';
      return own.length > 0 ? [...own, ...deployments].map((entry) => ({ ...entry, keys: [name, ...entry.keys] })) : [];
    });
  }

  private entriesOfComponent({ file, node }: Declared<Block>): FlatEntry[] {
    const contents = contentsOf(file, node.body);
    const written = DECISIVE_ARGUMENTS.flatMap((name) => contents.attributes.get(name) ?? []);
    const isDecisive = ({ keys: [argument, name, referred] }: FlatEntry): boolean =>
      argument !== 'providers' || (name === 'aws' && referred !== undefined);
    const entries = hclEntries(written, (names) => this.definitionsOf(names)).filter(isDecisive);
    const inputOf = ({ keys: [argument, ...inner] }: FlatEntry): string | undefined =>
      argument === 'inputs' ? inner.find(isWrittenKey) : undefined;
    const source = literalString(contents, 'source') ?? '';
    if (parseSource(source).kind !== 'local') {
      const given = entries.flatMap((entry) => inputOf(entry) ?? []);
      return soundsLikeGroups(source, node.labels[0]?.text ?? '', given) ? entries : [];
    }
    const inputs = variablesBehindGroupsIn(this.loader, resolve(this.folder, source));
    if (!inputs) return [];
    return entries.filter((entry) => inputOf(entry) === undefined || inputs.has(inputOf(entry) ?? ''));
  }

  private definitionsOf([kind, name = '', ...members]: readonly string[]): Referent[] {
    const valuesOf = (blocks: readonly Declared<Block>[], argument: string, path: readonly string[]): Referent[] =>
      blocks.flatMap(({ file, node }) => {
        const value: Node | undefined = attributeNamed(node.body, argument)?.value;
        const label = `${node.type.text} ${node.labels[0]?.text} ${name}`;
        const member = value && memberOf({ file, node: value }, path);
        const isUnset = argument === 'inputs' && path.length > 0 && member?.node === value && value?.kind === 'object';
        return member && !isUnset ? { ...member, label } : [];
      });
    if (kind === 'local') return valuesOf(this.ofType('locals'), name, members);
    if (kind === 'component') return valuesOf(this.ofType('component', name), 'inputs', []);
    const named = (): Declared<Block>[] =>
      this.ofType(kind ?? '', name).filter(({ node }) => node.labels[1]?.text === members[0]);
    if (kind === 'store') return ['id', 'name'].flatMap((argument) => valuesOf(named(), argument, []));
    if (kind === 'provider') {
      const configs = named().flatMap(({ file, node }) =>
        blocksOfType(node.body, 'config').map((each) => ({ file, node: each })),
      );
      return valuesOf(configs, 'region', []);
    }
    if (kind !== 'var') return [];
    return [
      ...valuesOf(this.ofType('variable', name), 'default', members),
      ...valuesOf(this.ofType('deployment'), 'inputs', [name, ...members]),
    ];
  }

  private ofType(type: string, label?: string): Declared<Block>[] {
    return this.blocks.filter(
      ({ node }) => node.type.text === type && (label === undefined || node.labels[0]?.text === label),
    );
  }
}

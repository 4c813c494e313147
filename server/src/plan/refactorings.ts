import type { Expression } from '../syntax/tree';
import { attributeNamed, blocksOfType } from '../syntax/walk';
import { contentsOf, literalString } from '../terraform/declarations';
import type { ModuleNode, ModuleTree } from '../project/module-tree';
import { ANY_KEY } from '../instances/repetition';
import { parseAddress, type Address, type Segment } from '../terraform/address';

/** Addresses in a block are relative to its module, whose `route` leads to them from the root. */
interface Statement {
  readonly route: readonly string[];
  readonly from: Address;
}

interface Move extends Statement {
  readonly to: Address;
}

/** The `moved`, `removed` and `import` blocks of a configuration. */
export class Refactorings {
  private readonly moves: Move[] = [];
  private readonly forgotten: Statement[] = [];
  private readonly adopted: Statement[] = [];

  constructor(private readonly tree: ModuleTree) {
    for (const { route, definition } of tree.nodes) {
      for (const { file, node } of definition.otherBlocks) {
        const address = (name: string): Address | undefined => {
          const written: Expression | undefined = attributeNamed(node.body, name)?.value;
          return written && parseAddress(written, () => ANY_KEY);
        };
        const [kind, from, to] = [node.type.text, address('from'), address('to')];
        const keeps = blocksOfType(node.body, 'lifecycle').some(
          ({ body }) => literalString(contentsOf(file, body), 'destroy') === 'false',
        );
        if (kind === 'removed' && from && (keeps || keepsByDefault(node.body.blocks.length, file.path)))
          this.forgotten.push({ route, from });
        if (kind === 'moved' && from && to) this.moves.push({ route, from, to });
        // What comes from another type of resource is as little known as what is imported.
        if (to && (kind === 'import' || (kind === 'moved' && from && typeOf(from) !== typeOf(to))))
          this.adopted.push({ route, from: to });
      }
    }
  }

  /** Where an instance of the baseline ends up. */
  destination(start: Address): Address {
    let address = start;
    // Each block moves an instance at most once, so a circle of them ends.
    for (const unused = new Set(this.moves); ;) {
      const move = [...unused].find((each) => moved(address, each));
      if (!move) return this.withImpliedMove(address, address !== start && address.at(-1)?.key !== start.at(-1)?.key);
      unused.delete(move);
      address = moved(address, move) ?? address;
    }
  }

  /** A `removed` block leaves it running. */
  isForgotten(address: Address): boolean {
    return this.forgotten.some(({ route, from }) => {
      const rest = within(address, route);
      return rest !== undefined && from.every((segment, at) => segment.name === rest[at]?.name);
    });
  }

  /** It takes over something that already exists. */
  isAdopted(address: Address): boolean {
    return this.adopted.some(({ route, from }) => {
      const rest = within(address, route);
      const matches = ({ name, key }: Segment, at: number): boolean =>
        name === rest?.[at]?.name && (key === ANY_KEY || key === rest[at].key);
      return rest?.length === from.length && from.every(matches);
    });
  }

  /** Terraform itself moves between `x` and `x[0]` when a resource gains or loses `count`. */
  private withImpliedMove(address: Address, keyWasChosen: boolean): Address {
    const last = address.at(-1);
    let module: ModuleNode | undefined = this.tree.root;
    for (const { name } of address.slice(0, -1)) module = module?.children.get(name.slice('module.'.length));
    const attributes = last && module?.definition.resources.get(last.name)?.contents.attributes;
    if (!last || !attributes || keyWasChosen || attributes.has('for_each')) return address;
    if (attributes.has('count') ? last.key !== undefined : last.key !== 0) return address;
    return [...address.slice(0, -1), { name: last.name, key: last.key === 0 ? undefined : 0 }];
  }
}

/** Without a `lifecycle`, OpenTofu forgets the object and Terraform destroys it. */
function keepsByDefault(nestedBlocks: number, path: string): boolean {
  return nestedBlocks === 0 && /\.tofu(\.json)?$/.test(path);
}

function typeOf(address: Address): string | undefined {
  return address.at(-1)?.name.split('.')[0];
}

/** The rest of an address below a module, in any of that module's instances. */
function within(address: Address, route: readonly string[]): Address | undefined {
  return route.every((name, at) => address[at]?.name === `module.${name}`) ? address.slice(route.length) : undefined;
}

function moved(address: Address, { route, from, to }: Move): Address | undefined {
  const rest = within(address, route);
  const [source, target] = [from.at(-1), to.at(-1)];
  if (!rest || !source || !target) return undefined;
  // With no key at either end the whole resource or call moves, and its instances keep their keys.
  const isWhole = source.key === undefined && target.key === undefined;
  const matches = (segment: Segment, at: number): boolean =>
    segment.name === rest[at]?.name && (segment.key === rest[at].key || (isWhole && segment === source));
  if (!from.every(matches)) return undefined;
  const last: Segment = isWhole ? { name: target.name, key: rest[from.length - 1]?.key } : target;
  return [...address.slice(0, route.length), ...to.slice(0, -1), last, ...rest.slice(from.length)];
}

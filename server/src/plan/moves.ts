import type { Evaluation, Project } from '../instances/evaluation';
import type { Ask } from '../memo/footprint';
import { blockAt, type ModuleTree } from '../project/module-tree';
import { programOf, type Program } from '../project/toolchain';
import { unquoted } from '../syntax/fragments';
import { attributeNamed, spanText } from '../syntax/walk';
import { Address, AddressMap, ANY_KEY, isSameName, mayBeSameKey, type Segment } from '../terraform/address';
import { declare, literalFlag, repeatedBy, type Declaration } from '../terraform/declarations';
import { cached } from '../text/caching';
import { uniqueBy } from '../text/grouping';

/** Blocks that move an address into itself could multiply them without end. */
const MAX_DESTINATIONS = 1000;

/** Addresses in a block are relative to its module, and hold in each instance of that. */
interface Statement {
  readonly module: Address;
  readonly from: Address;
}

interface Move extends Statement {
  readonly to: Address;
}

interface Removal extends Statement {
  /** Its `destroy` argument, if it has one. */
  readonly destroys: boolean | undefined;
}

/** The `moved`, `removed` and `import` blocks of a configuration, which rebind the prior state before planning. */
export class Moves {
  private readonly moves: Move[] = [];
  private readonly removals: Removal[] = [];
  private readonly adoptions: Statement[] = [];

  private readonly tree: ModuleTree;

  static readonly of = cached((project: Project) => new Moves(project));

  private constructor(private readonly project: Project) {
    const tree = (this.tree = project.tree);
    for (const { address: module, definition } of tree.nodes) {
      for (const { file, node } of definition.otherBlocks) {
        const [from, to] = ['from', 'to'].map((name) => {
          const written = attributeNamed(node.body, name)?.value;
          return written && Address.parse(unquoted(written));
        });
        const kind = node.type.text;
        if (kind === 'removed' && from)
          this.removals.push({ module, from, destroys: literalFlag(declare(file, node, kind).lifecycle, 'destroy') });
        if (kind === 'moved' && from && to) this.moves.push({ module, from, to });
        // What comes from another type of resource is as little known as what is imported.
        if (to && (kind === 'import' || (kind === 'moved' && from && from.type !== to.type)))
          this.adoptions.push({ module, from: to });
      }
    }
    // A move inside a module comes before a move of that module.
    const depth = ({ module, from }: Move): number => module.segments.length + from.segments.length;
    this.moves.sort((left, right) => depth(right) - depth(left));
  }

  /** There are `moved` blocks. */
  get areWritten(): boolean {
    return this.moves.length > 0;
  }

  /** Undefined where the files would suit either. */
  program(): Program | undefined {
    const { loader, root, tree, liveProviders } = this.project;
    return programOf(loader, root.workingFolder, tree, liveProviders);
  }

  /** Where an instance of the prior state ends up. */
  destination(start: Address): Address {
    const inTofu = this.impliedByOpenTofu(start);
    let address = this.impliedMove(!inTofu.equals(start) && this.program() === 'opentofu' ? inTofu : start);
    // Each block moves an instance at most once, so a circle of them ends.
    for (const unused = new Set(this.moves); ;) {
      const move = [...unused].find((each) => moved(address, each));
      if (!move) return address;
      unused.delete(move);
      address = moved(address, move) ?? address;
    }
  }

  /** An open address stands for several instances, and each may go its own way. */
  possibleDestinations(start: Address): Address[] {
    if (!start.isOpen) return [this.destination(start)];
    const found = new AddressMap<Address>();
    let reached = [start, ...withFirstKeys(start).map((each) => this.destination(each))];
    // Each block moves an instance at most once.
    for (let round = 0; round <= this.moves.length && reached.length > 0; round++) {
      const fresh = uniqueBy(reached, ({ text }) => text).filter((each) => !found.get(each));
      for (const each of fresh) found.set(each, each);
      reached = fresh.flatMap((each) => this.moves.flatMap((move) => moved(each, move, mayBeSameKey) ?? []));
      if (found.values().length > MAX_DESTINATIONS) break;
    }
    return [this.destination(start), ...found.values()];
  }

  /** OpenTofu also moves between `module.x` and `module.x[0]` when a call gains or loses `count`. Terraform does not. */
  impliedByOpenTofu(address: Address): Address {
    if (!address.last) return address;
    const { last } = address;
    const caller = this.impliedByOpenTofu(address.parent);
    const here = caller.equals(address.parent) ? address : caller.child(last, last.key);
    return last.mode === 'module' ? this.recounted(here, blockAt(this.tree, here)?.declaration) : here;
  }

  /** The `removed` blocks that cover an address. */
  removalsOf(address: Address): Removal[] {
    return this.removals.filter(({ module, from }) => {
      const rest = address.below(module);
      return rest && from.segments.every((segment, at) => isSameName(segment, rest[at]));
    });
  }

  /**
   * Whether `removed` blocks leave it running; undefined if the programs differ and either may be in use. Terraform
   * does if any says `destroy = false`. OpenTofu goes by the last, and does unless that says `destroy = true`.
   */
  forgets(address: Address): boolean | undefined {
    const blocks = this.removalsOf(address);
    const inTerraform = blocks.some(({ destroys }) => destroys === false);
    const inTofu = blocks.length > 0 && blocks.at(-1)?.destroys !== true;
    if (inTerraform === inTofu) return inTofu;
    const program = this.program();
    return program && (program === 'opentofu' ? inTofu : inTerraform);
  }

  /** It takes over something that already exists. */
  isAdopted(address: Address): boolean {
    return this.adoptions.some(({ module, from }) => {
      const rest = address.below(module);
      return rest !== undefined && from.mayBe(Address.of(rest));
    });
  }

  /**
   * Terraform itself moves between `x` and `x[0]` when a resource gains or loses `count`. It looks for the resource
   * at its old address, and does nothing if any `moved` block names it.
   */
  private impliedMove(address: Address): Address {
    const { last } = address;
    if (!last || last.mode === 'module') return address;
    return this.recounted(address, blockAt(this.tree, address)?.declaration);
  }

  private recounted(address: Address, declaration: Declaration | undefined): Address {
    const key = address.last?.key;
    if (!declaration || (key !== undefined && key !== 0)) return address;
    const repetition = repeatedBy(declaration);
    if (repetition === 'for_each' || (repetition === 'count') === (key === 0)) return address;
    const isNamed = this.moves.some(({ module, from, to }) =>
      [from, to].some((end) => names(end, address.below(module))),
    );
    return isNamed ? address : address.withKey(key === 0 ? undefined : 0);
  }
}

/** The blocks that can give an instance another predecessor while its own text stays. */
export const askMoves: Ask<Evaluation> = ({ project: { tree } }) =>
  tree.nodes
    .flatMap(({ address, definition }) =>
      definition.otherBlocks.flatMap(({ file, node }) =>
        node.type.text === 'moved' ? address.qualify(spanText(file, node)) : [],
      ),
    )
    .join();

export function askDestination(start: Address): Ask<Evaluation> {
  return ({ project }) => Moves.of(project).destination(start).text;
}

/** Whether one end of a move is this resource, or any instance of it. */
function names({ segments }: Address, resource: readonly Segment[] | undefined): boolean {
  const matches = (segment: Segment, at: number): boolean =>
    isSameName(segment, resource?.[at]) && (segment.mode !== 'module' || segment.key === resource?.[at]?.key);
  return segments.length === resource?.length && segments.every(matches);
}

/** The address with each of its open keys in turn as 0, which is the one that moves when a `count` goes. */
function withFirstKeys({ segments }: Address): Address[] {
  return segments.flatMap((segment, at) =>
    segment.key === ANY_KEY ? Address.of(segments.with(at, { ...segment, key: 0 })) : [],
  );
}

function moved(
  address: Address,
  { module, from, to }: Move,
  isKey: typeof mayBeSameKey = Object.is,
): Address | undefined {
  const rest = address.below(module);
  const [source, target] = [from.last, to.last];
  if (!rest || !source || !target) return undefined;
  // With no key at either end the whole resource or call moves, and its instances keep their keys.
  const isWhole = source.key === undefined && target.key === undefined;
  const matches = (segment: Segment, at: number): boolean =>
    isSameName(segment, rest[at]) && (isKey(segment.key, rest[at]?.key) || (isWhole && segment === source));
  if (!from.segments.every(matches)) return undefined;
  const count = from.segments.length;
  const last: Segment = isWhole ? { ...target, key: rest[count - 1]?.key } : target;
  const above = address.segments.slice(0, module.segments.length);
  return Address.of([...above, ...to.segments.slice(0, -1), last, ...rest.slice(count)]);
}

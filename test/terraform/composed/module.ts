import type { Files } from '../../../tools/lab/run-configuration';
import { block, call, config, variable, type Lines } from '../support/hcl';
import type { Placement } from './moves';

/** A module that is being written. Each has one caller, so a value can be handed from any module to any other. */
export class Module {
  /** The lines of the block that calls it. */
  readonly callLines: Lines = [];
  readonly overrides: Lines = [];
  private readonly blocks: Lines = [];
  private readonly children: Module[] = [];
  private names = 0;

  constructor(
    readonly parent?: Module,
    private readonly folder = '',
    private readonly placement: Placement = { label: '' },
  ) {}

  get root(): Module {
    return this.parent?.root ?? this;
  }

  get depth(): number {
    return this.parent ? this.parent.depth + 1 : 0;
  }

  /** How its caller names the whole call. */
  get address(): string {
    return `module.${this.placement.label}`;
  }

  /** Unique in the whole configuration. */
  newName(stem: string): string {
    return `${stem}${++this.root.names}`;
  }

  add(...blocks: Lines): void {
    this.blocks.push(...blocks);
  }

  newChild(place: (label: string) => Placement = (label) => ({ label })): Module {
    const name = this.newName('part');
    const child = new Module(this, name, place(name));
    this.children.push(child);
    return child;
  }

  /** The child through which that module is reached, if it lies below this one. */
  childTowards(module: Module): Module | undefined {
    return module.parent === this ? module : module.parent && this.childTowards(module.parent);
  }

  /** This and the next three return the expression that reads the value. */
  local(expression: string): string {
    const name = this.newName('value');
    this.add(block('locals', `${name} = ${expression}`));
    return `local.${name}`;
  }

  input(callersExpression: string, ...lines: Lines): string {
    const name = this.newName('input');
    this.add(variable(name, ...lines));
    this.callLines.push(`${name} = ${callersExpression}`);
    return `var.${name}`;
  }

  output(expression: string, ...lines: Lines): string {
    const name = this.newName('result');
    this.add(block(`output "${name}"`, `value = ${expression}`, ...lines));
    return `${this.address}${this.placement.key ?? ''}.${name}`;
  }

  bring(expression: string, from: Module): string {
    if (from === this) return expression;
    const child = this.childTowards(from);
    return child ? child.output(child.bring(expression, from)) : this.input(this.parent!.bring(expression, from));
  }

  files(): Files {
    const calls = this.children.flatMap(({ folder, placement, callLines }) => [
      call(placement.label, `./${folder}`, placement.repetition, ...callLines),
      placement.movedBlocks,
    ]);
    const below = this.children.flatMap((child) =>
      Object.entries(child.files()).map(([path, text]) => [`${child.folder}/${path}`, text]),
    );
    return {
      'main.tf': config(...this.blocks, ...calls),
      'override.tf': config(...this.overrides),
      ...Object.fromEntries(below),
    };
  }
}

import type { Dice } from '../differential/dice';
import { data, resource } from '../support/hcl';
import { edited } from './edited';
import { ALTERING_LINKS, FAITHFUL_LINKS, LINK_LOCALS, type Link, type Shape } from './links';
import { addLookup, condition, dependsOn, textOf } from './lookups';
import type { Module } from './module';
import { place, SINGLE_MOVES } from './moves';
import type { Source, Value } from './sources';

export interface ChainOptions {
  /** The main text has to arrive as it set out. */
  readonly faithful?: boolean;
  /** The main text may be "", which some functions drop. */
  readonly mayBeEmpty?: boolean;
  /** Every member has to arrive, so the value is never taken apart. */
  readonly intact?: boolean;
  /** No link and no module differs between the revisions. */
  readonly unedited?: boolean;
}

const RECORD_TYPE = 'object({ main = string, side = optional(string, "none"), spare = optional(string, "spare") })';
const TYPES: Record<Shape, readonly string[]> = {
  text: ['string'],
  list: ['list(string)', 'list(any)'],
  record: ['map(string)', 'object({ main = string, side = any })', RECORD_TYPE],
  records: ['list(map(string))', `list(${RECORD_TYPE})`],
  whole: ['any'],
};
const DEEPEST = 3;

/** Carries a value towards a group, through random expressions, locals, modules, resources and data sources. */
export class Chain {
  constructor(
    private readonly dice: Dice,
    /** What the chain may put beside its value, or wait for. */
    private readonly sources: readonly Source[],
    public module: Module,
    public value: Value,
    private readonly options: ChainOptions = {},
  ) {}

  /** Leaves the module that it starts in first, so that no module that others wait for also waits for them. */
  wander(steps: number): this {
    const start = this.module;
    while (this.module.parent) {
      if (this.dice.flip()) this.link(this.sources.filter(({ module }) => module === start));
      this.goUp();
    }
    return this.walk(steps);
  }

  /** Stays in or below the module that it is in. */
  walk(steps: number): this {
    const top = this.module;
    for (let step = 0; step < steps; step++) this.step(top);
    return this;
  }

  /** Adds links until the value has one of those shapes. */
  as(...shapes: Shape[]): string {
    while (!shapes.includes(this.value.shape)) {
      const arriving = this.links().filter(([, to]) => shapes.includes(to));
      this.link(this.sources, arriving.length > 0 ? arriving : this.links());
    }
    return this.value.expression;
  }

  private step(top: Module): void {
    const kind = this.dice.pick(['link', 'link', 'link', 'link', 'link', 'local', 'down', 'down', 'up', 'relay']);
    if (kind === 'local') this.set(this.module.local(this.value.expression));
    else if (kind === 'down' && this.module.depth < DEEPEST) this.goDown();
    else if (kind === 'up' && this.module !== top) this.goUp();
    else if (kind === 'relay' && this.value.shape !== 'whole') this.relay();
    else this.link(this.sources);
  }

  private set(expression: string, shape = this.value.shape): void {
    this.value = { ...this.value, expression, shape };
  }

  private links(): Link[] {
    const { faithful, mayBeEmpty, intact } = this.options;
    return [...FAITHFUL_LINKS, ...(faithful ? [] : ALTERING_LINKS)]
      .filter(([from, to]) => from === this.value.shape && (!intact || to === from))
      .filter(([, , expression]) => !(mayBeEmpty && /compact|coalesce\(/.test(expression)));
  }

  private link(sources: readonly Source[], links = this.links()): void {
    const { dice, module } = this;
    const [, to, first] = dice.pick(links);
    const isRewritten = !this.options.unedited && dice.oneIn(20);
    let written = isRewritten ? edited(first, dice.pick(links.filter((link) => link[1] === to))[2]) : first;

    for (const [name, value] of Object.entries(LINK_LOCALS)) {
      if (written.includes(name)) written = written.replaceAll(name, module.local(value));
    }
    // A value that is used twice gets a name, or the text would double at each link.
    const isNamed = written.split('@x').length > 2 || this.value.expression.length > 80;
    const parts: Record<string, string | undefined> = {
      '@x': isNamed ? module.local(this.value.expression) : this.value.expression,
      '@side': written.includes('@side') ? this.side(sources) : undefined,
      '@path': this.value.path,
    };
    this.set(
      written.replace(/@(x|side|path)/g, (name) => parts[name]!),
      to,
    );
  }

  private side(sources: readonly Source[]): string {
    const { dice, module } = this;
    if (sources.length === 0 || dice.oneIn(6)) return '"plain"';
    return (dice.oneIn(4) ? addLookup : textOf)(dice, dice.pick(sources), module);
  }

  private goUp(): void {
    const { dice, value } = this;
    const type = dice.oneIn(6) && `type = ${dice.pick(TYPES[value.shape])}`;
    this.set(this.module.output(value.expression, type, dice.oneIn(12) && 'sensitive = true'));
    this.module = this.module.parent!;
  }

  private goDown(): void {
    const { dice, module: parent, value } = this;
    const throughEach = dice.oneIn(6);
    this.module = parent.newChild((label) => {
      if (throughEach) return { label, repetition: `for_each = { only = ${value.expression} }`, key: '["only"]' };
      return this.options.unedited ? { label } : place(dice, SINGLE_MOVES, 'module', label);
    });
    if (dice.oneIn(3)) this.module.callLines.push(dependsOn(dice, dice.pick(this.sources), parent));
    this.set(this.receive(throughEach ? 'each.value' : value.expression));
  }

  private receive(given: string): string {
    const { dice, module, value } = this;
    const type = dice.pick(TYPES[value.shape]);
    if (dice.oneIn(4)) {
      const held = module.input(`{ held = ${given} }`, `type = object({ held = ${type}, unset = optional(bool) })`);
      return `(${held}.unset == null ? ${held}.held : null)`;
    }
    if (value.shape === 'list' && !this.options.faithful && dice.oneIn(3)) {
      return `tolist(${module.input(given, 'type = set(string)')})`;
    }
    return module.input(
      given,
      dice.flip() && `type = ${type}`,
      dice.oneIn(5) && 'nullable = false',
      dice.oneIn(12) && 'sensitive = true',
    );
  }

  private relay(): void {
    const { dice, module, value } = this;
    const label = module.newName('relay');
    if (value.shape === 'text' && !dice.oneIn(3)) {
      const waiting = dice.oneIn(3) && dependsOn(dice, dice.pick(this.sources), module);
      const checked = dice.oneIn(3) && condition(dice, module.local('"same"'));
      module.add(data('null_data_source', label, `inputs = { given = ${value.expression} }`, waiting, checked));
      this.set(`data.null_data_source.${label}.outputs["given"]`);
    } else {
      module.add(resource('terraform_data', label, `input = ${value.expression}`));
      this.set(`terraform_data.${label}.${dice.pick(['output', 'output', 'input'])}`);
    }
  }
}

import type { Attribute, Block, Body, Expression, Name, SyntaxProblem } from './tree';

/** Up to this many attributes, a search for duplicates is quicker than an index. */
const FEW = 16;

export function attribute(name: Name, equals: number, value: Expression): Attribute {
  return { kind: 'attribute', start: name.start, end: value.end, name, equals, value };
}

/** Collects the items of one body, and reports an attribute that is set twice. */
export class BodyBuilder {
  damaged = false;
  private readonly attributes: Attribute[] = [];
  private readonly blocks: Block[] = [];
  private names: Set<string> | undefined = undefined;

  constructor(private readonly errors: SyntaxProblem[]) {}

  add(item: Attribute | Block): void {
    if (item.kind === 'block') this.blocks.push(item);
    else if (this.has(item.name.text)) {
      const { start, end, text } = item.name;
      this.errors.push({ message: `"${text}" is already set. An argument can be set only once.`, start, end });
      this.damaged = true;
    } else {
      this.attributes.push(item);
      this.names?.add(item.name.text);
    }
  }

  build(start: number, end: number): Body {
    return { start, end, attributes: this.attributes, blocks: this.blocks, damaged: this.damaged };
  }

  private has(name: string): boolean {
    if (this.attributes.length < FEW) return this.attributes.some((other) => other.name.text === name);
    this.names ??= new Set(this.attributes.map((other) => other.name.text));
    return this.names.has(name);
  }
}

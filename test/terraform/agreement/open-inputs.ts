// Keeps some of a history's values from Steadyplan, as a pipeline does that passes them in. Its constants are
// rewritten to read root variables, and only Terraform gets the file that gives those their values.
import { posix } from 'node:path';
import { applyEdits, type TextEdit } from '../../../server/src/rewrite/apply';
import { parseFile } from '../../../server/src/syntax/parse';
import type { Block, Expression, Node, SourceFile } from '../../../server/src/syntax/tree';
import { attributeNamed, blocksOfType, childrenOf, nodesIn, spanText } from '../../../server/src/syntax/walk';
import { obtain } from '../../../server/src/text/caching';
import type { Files } from '../../../tools/lab/run-configuration';
import type { Dice } from '../differential/dice';
import { config, variable } from '../support/hcl';

const VALUES_FILE = 'given_override.tf';

export const hasOpenInputs = (files: Files) => VALUES_FILE in files;
export const withoutGivenValues = (files: Files): Files =>
  Object.fromEntries(Object.entries(files).filter(([path]) => path !== VALUES_FILE));

/** Terraform allows no variable in these. */
const CONSTANT_BLOCKS = ['variable', 'terraform', 'provider', 'moved', 'removed', 'import', 'lifecycle'];
const CONSTANT_ARGUMENTS = ['source', 'providers', 'depends_on', 'sensitive', 'description', 'type'];

type Kind = 'string' | 'number' | 'boolean' | 'tuple' | 'object';

/** Each comes to the constant `@`, where `<...>` is an open input with that value. */
const DISGUISES: Record<Kind, readonly string[]> = {
  string: [
    '"${<"">}${@}"',
    '(<true> ? @ : "other")',
    '(<"dev"> == "prod" ? "other" : @)',
    '(<null> != null ? <null> : @)',
    'lookup(<{}>, "key", @)',
    'try(<{}>.key, @)',
    '{ dev = @, prod = "other" }[<"dev">]',
    'concat(<[]>, [@])[0]',
    'merge({ key = @ }, <{}>).key',
    'format("%s%s", @, <"">)',
    '[for each in <["only"]> : @][0]',
  ],
  number: ['(@ + <0>)', '(<true> ? @ : 0)', '(<false> ? 0 : @)', 'max(@, <0>)', '(@ * length(<["only"]>))'],
  boolean: ['(@ && <true>)', '(<false> || @)'],
  tuple: ['concat(<[]>, @)', 'concat(@, <[]>)'],
  object: ['merge(<{}>, @)', 'merge(@, <{}>)'],
};

/** A collection gets no type, as that would convert it. */
const TYPES = Object.entries({ string: /^"/, number: /^\d/, bool: /^(true|false)$/ });

/** The same revisions with open inputs. What is alike in them stays alike, so the edits are still the same. */
export function withOpenInputs(revisions: readonly Files[], dice: Dice): Files[] {
  const parsed = revisions.map((files) =>
    Object.entries(files).flatMap(([path, text]) => (path.endsWith('.tf') ? parseFile(path, text) : [])),
  );
  const inputs = new OpenInputs(dice, parsed);
  const rewritten = parsed.map((files) => files.map((file) => [file.path, inputs.rewrite(file)] as const));
  return revisions.map((files, at) => {
    const folders = new Set(parsed[at]!.map(({ path }) => posix.dirname(path)));
    return {
      ...files,
      ...Object.fromEntries(rewritten[at]!.map(([path, text]) => [path, inputs.handedOn(text)])),
      ...Object.fromEntries([...folders].map((folder) => [posix.join(folder, 'open.tf'), inputs.declarations(folder)])),
      [VALUES_FILE]: inputs.values(),
    };
  });
}

class OpenInputs {
  /** By the text of the value. */
  private readonly inputs = new Map<string, { name: string; type: string | undefined }>();
  private readonly withheld = new Map<string, string>();
  private readonly decisions = new Map<string, { way?: string }>();
  private readonly rarity: number;

  constructor(
    private readonly dice: Dice,
    private readonly revisions: readonly SourceFile[][],
  ) {
    this.rarity = dice.pick([3, 6, 12, 24]);
  }

  rewrite(file: SourceFile): string {
    const edits = file.body.blocks.flatMap((block) => [...this.withhold(file, block), ...this.hide(file, block, '')]);
    return applyEdits(file.text, edits);
  }

  /** Each local module gets every input. */
  handedOn(text: string): string {
    const lines = [...this.inputs.values()].map(({ name }) => `\n  ${name} = var.${name}`).join('');
    return text.replace(/^ *source *= "\.\.?\/.*"$/gm, (source) => source + lines);
  }

  declarations(folder: string): string {
    const inputs = [...this.inputs.values()];
    return config(...inputs.map(({ name, type }) => variable(name, folder === '.' && type && `type = ${type}`)));
  }

  values(): string {
    const all = [...[...this.inputs].map(([value, { name }]) => [name, value]), ...this.withheld];
    return config(...all.map(([name, value]) => variable(name!, `default = ${value}`)));
  }

  /** Takes from a root variable a default that every revision has. */
  private withhold(file: SourceFile, block: Block): TextEdit[] {
    const [name, given] = [block.labels[0]?.text, attributeNamed(block.body, 'default')];
    if (block.type.text !== 'variable' || !name || !given || file.path.includes('/')) return [];
    const value = spanText(file, given.value);
    if (this.revisions.some((files) => rootDefaultOf(name, files) !== value)) return [];
    this.withheld.set(name, value);
    return [{ start: given.start, end: given.end, text: '' }];
  }

  /** `place` names the argument or key around the node. An edit leaves that as it is. */
  private hide(file: SourceFile, node: Node, place: string): TextEdit[] {
    if (node.kind === 'block' && CONSTANT_BLOCKS.includes(node.type.text)) return [];
    if (node.kind === 'attribute')
      return CONSTANT_ARGUMENTS.includes(node.name.text) ? [] : this.hide(file, node.value, node.name.text);
    if (node.kind === 'object-item') return this.hide(file, node.value, spanText(file, node.key));
    const text = node.kind === 'block' ? undefined : this.hidden(file, node, place);
    if (text) return [{ start: node.start, end: node.end, text }];
    // Neither a template's own text nor the 0 of `a.0` is an expression.
    const isExpression = (inner: Node) =>
      inner.kind !== 'literal' || (node.kind !== 'template' && file.text[inner.start - 1] !== '.');
    return childrenOf(node).flatMap((inner) => (isExpression(inner) ? this.hide(file, inner, place) : []));
  }

  private hidden(file: SourceFile, node: Expression, place: string): string | undefined {
    const [kind, text] = [kindOf(node), spanText(file, node)];
    if (!kind || text.startsWith('<<')) return undefined;
    if (isConstant(node) && this.decide(text, ['@'])) return this.input(text);
    const disguise = kind !== 'null' && this.decide(`${place} ${kind}`, DISGUISES[kind]);
    if (!disguise) return undefined;
    return disguise.replace(/<(.*?)>|@/g, (_, value?: string) => (value ? this.input(value) : text));
  }

  /** One of the ways, or mostly none; and the same again for the same subject. */
  private decide(subject: string, ways: readonly string[]): string | undefined {
    const { dice, rarity } = this;
    return obtain(this.decisions, subject, () => (dice.oneIn(rarity) ? { way: dice.pick(ways) } : {})).way;
  }

  private input(value: string): string {
    const type = TYPES.find(([, pattern]) => pattern.test(value))?.[0];
    const declare = () => ({ name: `open${this.inputs.size + 1}`, type: this.dice.flip() ? type : undefined });
    return `var.${obtain(this.inputs, value, declare).name}`;
  }
}

function kindOf(node: Expression): Kind | 'null' | undefined {
  if (node.kind === 'literal') return node.value === null ? 'null' : (typeof node.value as Kind);
  return node.kind === 'tuple' || node.kind === 'object' ? node.kind : undefined;
}

function isConstant(node: Node): boolean {
  return nodesIn(node).every(({ kind }) => ['literal', 'tuple', 'object', 'object-item'].includes(kind));
}

function rootDefaultOf(name: string, files: readonly SourceFile[]): string | undefined {
  const defaults = files.flatMap((file) =>
    blocksOfType(file.body, 'variable')
      .filter(({ labels }) => labels[0]?.text === name && !file.path.includes('/'))
      .flatMap(({ body }) => attributeNamed(body, 'default') ?? [])
      .map(({ value }) => spanText(file, value)),
  );
  return defaults.length === 1 ? defaults[0] : undefined;
}

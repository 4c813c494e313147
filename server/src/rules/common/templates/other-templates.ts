// An id such as `coalesce(var.id, aws_launch_template.x.id)` lets an input name another template, whose number is not ours.
import { LAUNCH_TEMPLATE_TYPE } from '../../../pools/templates/launch-template';
import { isCopyable, quote, standalone } from '../../../rewrite/hcl-text';
import { isBlankLiteral } from '../../../syntax/blank-tests';
import { contains } from '../../../syntax/spans';
import type { Expression, Node } from '../../../syntax/tree';
import { calledName, nodesIn, spanText, unwrap } from '../../../syntax/walk';
import type { ModuleDefinition } from '../../../terraform/module-definition';
import { referencesIn, type Reference } from '../../../terraform/reference';
import { referencesThroughLocals } from '../../../terraform/uses';
import { asOperand, parsed, respelled } from '../expression-text';
import { conditionOf, hasKey } from '../key-guard';
import { alternativesOf } from '../twin-branches';

/** It also ends locals that refer to each other. */
const MOST_LOCALS = 8;

/** The text of an id or a name, as a pattern for the version that goes with it. */
export class TemplateChoice {
  private readonly text: string;
  private readonly whole: Expression;

  constructor(
    written: string,
    private readonly definition: ModuleDefinition,
  ) {
    this.text = withLocalsSpelledOut(written, definition, { left: MOST_LOCALS });
    this.whole = parsed(this.text);
  }

  /** Whether another run may name another template by it. */
  get isOpen(): boolean {
    const leaves = leavesOf(this.whole).filter((leaf) => !isBlankLiteral(leaf));
    return leaves.length > 1 || leaves.some((leaf) => !this.isOther(leaf) && this.isMixed(leaf));
  }

  /**
   * The same choice, between `alias` for another template and what `versionOf` makes of the module's own. Undefined
   * where the two cannot be told apart.
   */
  versionText(alias: string, versionOf: (own: string) => string): string | undefined {
    const source = { text: this.text };
    const written = (node: Expression): string => standalone(source, node);
    const own = leavesOf(this.whole).filter((leaf) => !isBlankLiteral(leaf) && !this.isOther(leaf));
    if (own.some((leaf) => this.isMixed(leaf) || versionOf(written(leaf)) === written(leaf))) return undefined;

    const version = (wrapped: Expression): string => {
      const node = unwrap(wrapped);
      if (isBlankLiteral(node)) return written(node);
      if (this.isOther(node)) return quote(alias);
      if (node.kind === 'conditional') {
        const [yes, no] = alternativesOf(node).map((each) => asOperand(version(each)));
        return `${conditionOf(source, node, true).test} ? ${yes} : ${no}`;
      }
      const isCall = node.kind === 'call' && optionsOf(node).length > 0;
      return isCall ? firstOf(calledName(node), node.args) : versionOf(written(node));
    };
    const firstOf = (name: string, args: readonly Expression[]): string => {
      const [first, ...rest] = args as readonly [Expression, ...Expression[]];
      if (rest.length === 0) return version(first);
      if (!this.isOther(first)) return `${name}(${args.map(version).join(', ')})`;
      const [key, others] = name === 'lookup' ? [rest[0], rest.slice(1)] : [undefined, rest];
      const tried = key ? `${asOperand(written(first))}[${written(key)}]` : written(first);
      const test = name === 'coalesce' ? hasKey(tried) : `can(${tried})`;
      return `${test} ? ${quote(alias)} : ${asOperand(firstOf(name, others))}`;
    };
    return version(this.whole);
  }

  private isOther(node: Expression): boolean {
    return !isBlankLiteral(node) && !referencesThroughLocals(this.definition, node).some(mayBeTemplate);
  }

  /** An input has a part in it, other than to pick one instance of a template's block. */
  private isMixed(leaf: Expression): boolean {
    // Whichever template this is an attribute of, its version can be read in the same way.
    if (leaf.kind === 'member' && ['id', 'name'].includes(leaf.name.text)) return false;
    const keys = nodesIn(leaf).flatMap((node): Node | [] => {
      const isElement = node.kind === 'call' && calledName(node) === 'element';
      const [from, key] = node.kind === 'index' ? [node.collection, node.key] : isElement ? node.args : [];
      return from && key && referencesIn(from).every(mayBeTemplate) ? key : [];
    });
    return referencesIn(leaf).some(
      ({ kind, key, node }) =>
        kind !== 'count' && key !== 'each.key' && this.isOther(node) && !keys.some((each) => contains(each, node)),
    );
  }
}

function mayBeTemplate({ kind, key }: Reference): boolean {
  return kind === 'module' || (kind === 'resource' && key.split('.').includes(LAUNCH_TEMPLATE_TYPE));
}

/** The map of a `lookup` stands for what is found in it. */
function optionsOf(node: Expression): readonly Expression[] {
  if (node.kind !== 'call' || calledName(node) !== 'lookup') return alternativesOf(node);
  const [map, , fallback] = node.args;
  return map && fallback && !referencesIn(map).some(mayBeTemplate) ? [map, fallback] : [];
}

function leavesOf(node: Expression): Expression[] {
  const options = optionsOf(unwrap(node));
  return options.length > 0 ? options.flatMap(leavesOf) : [unwrap(node)];
}

/** Only the locals that are an option as a whole, and that lead to a template. */
function withLocalsSpelledOut(text: string, definition: ModuleDefinition, budget: { left: number }): string {
  const leaves = leavesOf(parsed(text));
  return respelled(text, (_, node) => {
    const isLeaf = leaves.some(({ start, end }) => start === node.start && end === node.end);
    const name = isLeaf ? /^local\.([\w-]+)$/.exec(spanText({ text }, node))?.[1] : undefined;
    const local = name === undefined ? undefined : definition.locals.get(name);
    if (!local || !isCopyable(local.file, local.node) || local.node.value.kind === 'object') return undefined;
    if (!referencesThroughLocals(definition, local.node).some(mayBeTemplate) || budget.left-- <= 0) return undefined;
    return asOperand(withLocalsSpelledOut(standalone(local.file, local.node.value), definition, budget));
  });
}

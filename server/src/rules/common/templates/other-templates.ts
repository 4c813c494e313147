// An id such as `coalesce(var.id, aws_launch_template.x.id)` lets an input name another template, whose number is not ours.
import { quote, standalone } from '../../../rewrite/hcl-text';
import { isBlankLiteral } from '../../../syntax/blank-tests';
import type { Expression } from '../../../syntax/tree';
import { calledName, unwrap } from '../../../syntax/walk';
import type { ModuleDefinition } from '../../../terraform/module-definition';
import { referencesIn } from '../../../terraform/reference';
import { referencesThroughLocals } from '../../../terraform/uses';
import { asOperand, parsed } from '../expression-text';
import { conditionOf, hasKey } from '../key-guard';
import { alternativesOf } from '../twin-branches';

/** The text of an id or a name, as a pattern for the version that goes with it. */
export class TemplateChoice {
  private readonly whole: Expression;

  constructor(
    private readonly text: string,
    private readonly definition: ModuleDefinition,
  ) {
    this.whole = parsed(text);
  }

  /** It gives a template of the module's in some runs, and another in others. */
  get isOpen(): boolean {
    const hasOther = (node: Expression): boolean => this.isOther(node) || optionsOf(unwrap(node)).some(hasOther);
    return !this.isOther(this.whole) && hasOther(this.whole);
  }

  /** The same choice, between `alias` for another template and what `versionOf` makes of the module's own. */
  versionText(alias: string, versionOf: (own: string) => string): string {
    const source = { text: this.text };
    const written = (node: Expression): string => standalone(source, node);
    const version = (wrapped: Expression): string => {
      const node = unwrap(wrapped);
      if (isBlankLiteral(node)) return written(node);
      if (this.isOther(node)) return quote(alias);
      if (node.kind === 'conditional') {
        const [yes, no] = alternativesOf(node).map((each) => asOperand(version(each)));
        return `${conditionOf(source, node, true).test} ? ${yes} : ${no}`;
      }
      return node.kind === 'call' && optionsOf(node).length > 0
        ? firstOf(calledName(node), node.args)
        : versionOf(written(node));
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
    const isOwn = referencesThroughLocals(this.definition, node).some(
      ({ kind }) => kind === 'resource' || kind === 'module',
    );
    return !isOwn && !isBlankLiteral(node);
  }
}

/** The map of a `lookup` stands for what is found in it. */
function optionsOf(node: Expression): readonly Expression[] {
  if (node.kind !== 'call' || calledName(node) !== 'lookup') return alternativesOf(node);
  const [map, , fallback] = node.args;
  return map && fallback && !referencesIn(map).some(({ kind }) => kind === 'resource') ? [map, fallback] : [];
}

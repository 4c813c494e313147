import { ParseFailure, tryParsing } from './failure';
import { invalid } from './literals';
import { readExpression } from './native/expressions';
import { Parser } from './native/parser';
import { parseBareTemplate } from './native/templates';
import type { Expression, SyntaxProblem } from './tree';

/** When there are errors, `expression` is Invalid. */
export interface ParsedExpression {
  readonly expression: Expression;
  readonly errors: readonly SyntaxProblem[];
}

/** `depth` is how deep in another tree the result will sit. */
export function parseExpression(text: string, depth = 0): ParsedExpression {
  return parseFragment(text, depth, (parser) => {
    parser.seek(0);
    const expression = readExpression(parser);
    parser.expect('end', 'the end of the expression');
    return expression;
  });
}

/** Terraform 0.11 quoted the references of its own arguments, and later releases still take that. Its spans are its own. */
export function unquoted(written: Expression): Expression {
  return written.kind === 'literal' ? parseExpression(String(written.value)).expression : written;
}

/** Reads a whole text as a template, as `templatefile` does. */
export function parseTemplate(text: string, depth = 0): ParsedExpression {
  return parseFragment(text, depth, parseBareTemplate);
}

function parseFragment(text: string, depth: number, parse: (parser: Parser) => Expression): ParsedExpression {
  const parser = new Parser(text);
  parser.linesMatter = false;
  parser.depth = depth;
  const result = tryParsing(() => parse(parser));
  if (result instanceof ParseFailure) return { expression: invalid(0, text.length), errors: [result.problem] };
  return { expression: result, errors: [] };
}

import { explainType, RULES } from '../../analysis';
import { readData, readRulePage } from '../../host/data';
import { printable } from '../../text/printable';
import { parseArguments, UsageError } from '../arguments';
import { explanationText } from '../reporters/explanation';
import { EXIT, type ExitStatus, painterFor, printableJson, type Terminal } from '../terminal';

export function explain(args: readonly string[], terminal: Terminal): ExitStatus {
  const { options, operands } = parseArguments(args, { format: ['text', 'json'] } as const);
  const ruleIds = RULES.map(({ id }) => id);
  const [subject] = operands;
  if (subject === undefined || operands.length > 1) {
    throw new UsageError(
      `explain takes one resource type, such as aws_eks_node_group, or one rule: ${ruleIds.join(', ')}.`,
    );
  }

  const rule = RULES.find(({ id }) => id === subject);
  if (rule) {
    const page = readRulePage(rule.id);
    terminal.out(
      options.format === 'json' ? printableJson({ version: 1, rule: rule.id, summary: rule.summary, page }) : page,
    );
    return EXIT.clean;
  }

  const result = explainType(subject, readData, ruleIds);
  if (!result.found) {
    terminal.err(`steadyplan: ${printable(result.message)}\n`);
    return EXIT.trouble;
  }
  const { explanation } = result;
  const paint = painterFor(terminal, 'stdout');
  terminal.out(
    options.format === 'json' ? printableJson(explanation) : explanationText(explanation, subject.includes('.'), paint),
  );
  return EXIT.clean;
}

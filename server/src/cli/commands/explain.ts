import { awsMajorIn, explainType, RULE_LIST } from '../../analysis';
import { moduleCacheFolder } from '../../host/cache-folder';
import { readData } from '../../host/data';
import { printable, printableJson } from '../../text/printable';
import { parseArguments, UsageError } from '../arguments';
import { explanationText } from '../reporters/explanation';
import { standalonePage } from '../reporters/rule-page';
import { Sources } from '../sources';
import { EXIT, type ExitStatus, painterFor, type Terminal } from '../terminal';

export function explain(args: readonly string[], terminal: Terminal): ExitStatus {
  const { options, operands } = parseArguments(args, { format: ['text', 'json'], aws: 'value' } as const);
  if (options.aws !== undefined && !/^[1-9]\d?$/.test(options.aws))
    throw new UsageError(`--aws takes a major of the AWS provider, such as 5, not ${JSON.stringify(options.aws)}.`);
  const ruleIds = RULE_LIST.map(({ id }) => id);
  const [subject] = operands;
  if (subject === undefined || operands.length > 1) {
    throw new UsageError(
      `explain takes one resource type, such as aws_eks_node_group, or one rule: ${ruleIds.join(', ')}.`,
    );
  }

  const rule = RULE_LIST.find(({ id }) => id === subject);
  if (rule) {
    const page = standalonePage(rule.id);
    terminal.out(
      options.format === 'json' ? printableJson({ version: 1, rule: rule.id, summary: rule.summary, page }) : page,
    );
    return EXIT.clean;
  }

  const sources = new Sources(terminal.cwd);
  const major = options.aws
    ? Number(options.aws)
    : awsMajorIn(sources.absolute('.'), { files: sources, readData, moduleCache: moduleCacheFolder() });
  const result = explainType(subject, readData, ruleIds, major);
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

import { gapRows, NO_REPORT, outlineOf, type Row } from '../../analysis';
import { describeCompared, withClusters } from '../../text/coverage';
import { asLines, printable } from '../../text/printable';
import type { Paint } from '../terminal';
import { EFFECT_STYLES } from './diff-text';
import type { ListOutcome } from './outcome';
import { summaryOf } from './summary';
import { incompleteness, NO_MODULES, placeOfNote, skippedRootsOf } from './text';

const FACT_WIDTH = 16;

export function listText(outcome: ListOutcome, paint: Paint): string {
  const { inventories, report, sources } = outcome;
  const linesOf = (row: Row, depth: number): string[] => {
    const { kind, effect, at, address, children } = row;
    const [indent, label, description] = ['  '.repeat(depth), printable(row.label), printable(row.description ?? '')];
    if (kind === 'fact') return [`${indent}${label.padEnd(FACT_WIDTH)}${description}`];
    const isNamed = kind === 'environment' || kind === 'cluster' || kind === 'group';
    const noun = kind === 'environment' || (kind === 'cluster' && row.key === (address ?? row.label)) ? `${kind} ` : '';
    const told = effect && kind !== 'environment' ? paint(EFFECT_STYLES[effect], description) : description;
    const place = at ? paint('dim', printable(placeOfNote(at, sources))) : '';
    const parts = isNamed
      ? [noun + paint('bold', label) + (description && `: ${told}`), place]
      : [place && `${place}:`, label + (description && ` (${description})`)];
    return [
      indent + parts.filter(Boolean).join(isNamed ? '  ' : ' '),
      ...(kind === 'group' && address !== row.label ? [`${indent}  ${paint('dim', printable(address ?? ''))}`] : []),
      ...children.flatMap((child) => linesOf(child, depth + 1)),
    ];
  };
  // Input errors go to standard error, and unseen edits need not lie in any root.
  const placed = { ...report, problems: [], unseen: [] };
  return asLines([
    ...inventories.flatMap((inventory) => [
      `root ${paint('bold', printable(sources.relative(inventory.root)))}`,
      ...outlineOf(inventory, placed).flatMap((row) => linesOf(row, 1)),
      '',
    ]),
    ...gapRows([], { ...NO_REPORT, unseen: report.unseen }).flatMap((row) => [...linesOf(row, 0), '']),
    ...closingLines(outcome),
    ...incompleteness(outcome),
  ]);
}

function closingLines(outcome: ListOutcome): string[] {
  const { inventories, baselineProblems, report, rootCount, skippedRoots } = outcome;
  const total = (part: 'environments' | 'groups' | 'clusters'): number =>
    inventories.reduce((sum, inventory) => sum + inventory[part].length, 0);
  const found = describeCompared({
    roots: inventories.length || rootCount - skippedRoots,
    environments: total('environments'),
    groups: total('groups'),
    ...withClusters(total('clusters')),
  });
  if (rootCount === 0) return [NO_MODULES];
  if (skippedRoots === rootCount) return skippedRootsOf(outcome);
  if (inventories.length === 0) return [`Found ${found}.`, ...skippedRootsOf(outcome)];
  const isCompared = report.compared.roots > 0;
  return [
    // The summary counts the groups too.
    ...(isCompared && report.compared.groups >= total('groups') ? [] : [`Found ${found}.`]),
    ...(isCompared ? [summaryOf(outcome, printable)] : []),
    ...baselineProblems.map(({ message }) => printable(message)),
  ];
}

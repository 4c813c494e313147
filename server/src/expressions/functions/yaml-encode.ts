import { formatNumber } from '../../values/numbers';
import { sortedEntries } from '../../values/order';
import { ANY, STRING } from '../../values/types';
import { isMapping, isSequence, nullOf, string, type Value } from '../../values/value';
import { giveUp, type Invocation, type Definition } from './definition';

/** Past this column Terraform folds a quoted string at its spaces. */
const LINE_WIDTH = 80;
const LONGEST_SIMPLE_KEY = 120;
const UNUSUAL = 'text that YAML folds or escapes';

/** Terraform's layout is part of the result, so only the layouts that we are sure of are written. */
export const YAML_ENCODE: Definition = {
  parameters: [ANY],
  nullableFrom: 0,
  returns: STRING,
  needs: 'everything',
  run([value = nullOf()], call) {
    if (hasMembers(value)) return string(`${block(value, 0, call)}\n`);
    if (value.kind === 'string') return string(`${quoted(value.value, 0)}\n`);
    return string(`${scalar(value, 0, 0)}\n${isSequence(value) || isMapping(value) ? '' : '...\n'}`);
  },
};

function hasMembers(value: Value): boolean {
  return (isSequence(value) && value.items.length > 0) || (isMapping(value) && value.entries.size > 0);
}

/** A collection with members. The caller has already indented its first line. */
function block(value: Value, indent: number, call: Invocation): string {
  const lines = isMapping(value)
    ? sortedEntries(value).map(([key, member]) => entry(key, member, indent, call))
    : (isSequence(value) ? value.items : []).map(
        (item) => `- ${hasMembers(item) ? block(item, indent + 2, call) : scalar(item, indent + 2, indent + 2)}`,
      );
  call.spendOnText(lines.length * indent);
  return lines.join(`\n${' '.repeat(indent)}`);
}

function entry(key: string, member: Value, indent: number, call: Invocation): string {
  if (key.length > LONGEST_SIMPLE_KEY) giveUp(UNUSUAL);
  const label = `${quoted(key, indent)}:`;
  if (!hasMembers(member)) return `${label} ${scalar(member, indent + label.length + 1, indent + 2)}`;
  const inner = isMapping(member) ? indent + 2 : indent;
  return `${label}\n${' '.repeat(inner)}${block(member, inner, call)}`;
}

function scalar(value: Value, column: number, indent: number): string {
  if (value.kind === 'string')
    return value.value.includes('\n') ? literal(value.value, indent) : quoted(value.value, column);
  if (value.kind === 'number') return formatNumber(value.value);
  if (value.kind === 'bool') return String(value.value);
  return isSequence(value) ? '[]' : isMapping(value) ? '{}' : 'null';
}

function quoted(text: string, column: number): string {
  const written = JSON.stringify(text);
  const isFolded = text.includes(' ') && column + written.length > LINE_WIDTH;
  return isFolded || /[^ -~]/.test(text) ? giveUp(UNUSUAL) : written;
}

function literal(text: string, indent: number): string {
  if (/[^\n -~]|^[ \n]| \n| $|\n\n$/.test(text)) giveUp(UNUSUAL);
  const lines = text
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => line && ' '.repeat(indent) + line);
  return [text.endsWith('\n') ? '|' : '|-', ...lines].join('\n');
}

import { describeEffect, editOf, plansNothing, remarksOnArgument, type TypeExplanation } from '../../analysis';
import { asLines } from '../../text/printable';
import type { Paint, Style } from '../terminal';

type Argument = TypeExplanation['arguments'][string];

const STYLES: Readonly<Record<Argument['effect'], Style>> = {
  replace: 'red',
  'may-replace': 'yellow',
  roll: 'yellow',
  update: 'green',
  unknown: 'dim',
};
const LINE_WIDTH = 100;

/** A whole type gets a list for each effect; `inDetail` gives all that is known of each argument instead. */
export function explanationText(explanation: TypeExplanation, inDetail: boolean, paint: Paint): string {
  const { type, provider } = explanation;
  const all = Object.entries(explanation.arguments);
  const effectOf = (effect: Argument['effect']): string => paint(STYLES[effect], describeEffect(effect, 'resource'));
  const source = provider ? [`From version ${provider.version} of the ${provider.name} provider.`] : [];
  if (inDetail) {
    const described = all.flatMap(([name, argument]) => [
      `${editOf(argument).verb} ${paint('bold', `${type}.${name}`)} ${plansNothing(name) ? 'plans nothing' : effectOf(editOf(argument).effect)}.`,
      ...detailsOf(argument).flatMap(wrapped),
      '',
    ]);
    return asLines([...described, ...source]);
  }
  const lists = (Object.keys(STYLES) as Argument['effect'][]).flatMap((effect) => {
    const names = all.filter(([, argument]) => argument.effect === effect).map(([name]) => `  ${name}`);
    return names.length > 0 ? [`A change to any of these ${effectOf(effect)}:`, ...names, ''] : [];
  });
  return asLines([
    paint('bold', type),
    '',
    ...lists,
    ...source,
    `To learn more, run "steadyplan explain ${type}.ARGUMENT".`,
  ]);
}

function detailsOf(argument: Argument): string[] {
  const { type, required, serverDefault, note, trap, wayAround } = argument;
  return [
    `Type: ${type}, ${required ? 'required' : 'optional'}.`,
    ...remarksOnArgument(argument),
    serverDefault !== undefined &&
      `Left out of a new group with no launch template, it is ${JSON.stringify(serverDefault)}.`,
    note,
    trap && `Trap: ${trap}`,
    wayAround && `Way around: ${wayAround}`,
  ].filter((detail) => typeof detail === 'string');
}

function wrapped(paragraph: string): string[] {
  const lines = paragraph.match(new RegExp(`\\S.{0,${LINE_WIDTH - 5}}(?=\\s|$)|\\S+`, 'g')) ?? [];
  return lines.map((line, index) => `${index === 0 ? '  ' : '    '}${line}`);
}

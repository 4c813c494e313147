// Data sources, and the ways in which a read comes to wait for a source.
import type { Dice } from '../differential/dice';
import { block, data } from '../support/hcl';
import type { Module } from './module';
import type { Source } from './sources';

/** One of the source's texts, as that module can refer to it. */
export function textOf(dice: Dice, source: Source, module: Module): string {
  return module.bring(dice.pick(source.values.filter(({ shape }) => shape === 'text')).expression, source.module);
}

/** Names the resource, a module around it, or an output, variable or local that reads it. */
export function dependsOn(dice: Dice, source: Source, module: Module): string {
  const whole = module === source.module ? source.address : module.childTowards(source.module)?.address;
  if (whole && dice.flip()) return `depends_on = [${whole}]`;
  const reading = textOf(dice, source, module);
  return `depends_on = [${module === source.module || dice.oneIn(3) ? module.local(reading) : reading}]`;
}

export function condition(dice: Dice, subject: string): string {
  const kind = dice.pick(['precondition', 'postcondition']);
  return block('lifecycle', block(kind, `condition = ${subject} != "never"`, 'error_message = "It is never so."'));
}

/** For each type, its arguments given a text, and how to read a text from it. */
const LOOKUPS: Record<string, [takes: (text: string) => string, ...reads: string[]]> = {
  aws_partition: [() => '', '@.partition'],
  aws_caller_identity: [() => '', '@.account_id'],
  aws_subnets: [(text) => block('filter', 'name = "tag:for"', `values = [${text}]`), '@.ids[0]', 'join("-", @.ids)'],
  null_data_source: [
    (text) => `inputs = { given = ${text}, fixed = "same" }`,
    '@.outputs["fixed"]',
    '@.inputs["fixed"]',
  ],
};

/** Writes a data source that may wait for the source, and returns a text that it gives. */
export function addLookup(dice: Dice, source: Source, module: Module): string {
  const [type, [takes, ...reads]] = dice.deal(LOOKUPS);
  const reading = () => textOf(dice, source, module);
  const indirect = () => module.local(reading());
  const [, lines] = dice.deal({
    // Inside a module that has depends_on, this one waits too.
    free: () => [takes('"same"')],
    direct: () => [takes(reading())],
    indirect: () => [takes(indirect())],
    depends_on: () => [takes('"same"'), dependsOn(dice, source, module)],
    'depends_on again': () => [takes('"same"'), dependsOn(dice, source, module)],
    'indirect, with a condition': () => [takes(indirect()), condition(dice, module.local('"same"'))],
    'in a condition': () => [takes('"same"'), condition(dice, dice.flip() ? reading() : indirect())],
  });
  const label = module.newName('lookup');
  module.add(data(type, label, ...lines()));
  return dice.pick(reads).replace('@', `data.${type}.${label}`);
}

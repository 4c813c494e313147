// Whatever else reads a value that a fix may rewrite, and so may be harmed by it.
import type { Dice } from '../differential/dice';
import { data, namedGroup, resource, role } from '../support/hcl';
import type { Module } from './module';

const READERS: Record<string, (label: string, text: string) => string> = {
  'a label': (label, text) => namedGroup(label, `labels = { read = md5(${text}) }`),
  'a tag': (label, text) => role(label, `tags = { read = md5(${text}) }`),
  'try()': (label, text) =>
    namedGroup(label, `instance_types = [try({ type = "m5.large", read = ${text} }.type, "t3.medium")]`),
  'a keeper': (label, text) =>
    resource('random_id', label, 'byte_length = 8', `keepers = { read = ${text} }`) +
    namedGroup(label, `node_group_name = "w-\${random_id.${label}.hex}"`),
};

/** These plan only while the text is known. */
const COUNTING_READERS: Record<string, (label: string, text: string, literal: string) => string> = {
  'a filter': (label, text, literal) =>
    namedGroup(label, `for_each = { for key, each in { a = ${text} } : key => each if each == ${literal} }`),
  'a count': (label, text, literal) => namedGroup(label, `count = ${text} == ${literal} ? 1 : 0`),
  'a for_each key': (label, text) => namedGroup(label, `for_each = toset([${text}])`),
};

/** `literal` is the value of the text, if that is known before the first apply. */
export function addReader(dice: Dice, module: Module, text: string, literal?: string): void {
  if (dice.oneIn(5)) module.output(text, 'sensitive = true');
  else if (literal && !dice.oneIn(3))
    module.add(dice.deal(COUNTING_READERS)[1](module.newName('reader'), text, literal));
  else module.add(dice.deal(READERS)[1](module.newName('reader'), text));
}

/** Any pending change in `awaited` replaces this module's group. */
export function addWaitingModule(parent: Module, awaited: Module): void {
  const module = parent.newChild();
  module.callLines.push(`depends_on = [${awaited.address}]`);
  module.add(data('aws_subnets', 'all'), namedGroup('waiting', 'subnet_ids = data.aws_subnets.all.ids'));
}

// What is edited, and the values of it that a chain can start from.
import type { Dice } from '../differential/dice';
import { block, cluster, disk, instanceTags, resource, role, template, variable, type Lines } from '../support/hcl';
import { added, deleted, edited, WORD } from './edited';
import type { Shape } from './links';
import type { Module } from './module';
import { KEEPING_MOVES, place } from './moves';
import { addSetting } from './settings';

export interface Value {
  readonly expression: string;
  readonly shape: Shape;
  /** The attribute that holds the text of a `whole`. */
  readonly path?: string;
}

export interface Source {
  readonly title: string;
  readonly module: Module;
  /** At least one is a text. Some are not touched by the edit. */
  readonly values: readonly Value[];
  /** For `depends_on`, if it is a resource. */
  readonly address?: string;
  /** For `replace_triggered_by`. */
  readonly triggers?: readonly string[];
  /** The instance, if it is a launch template. */
  readonly template?: string;
}

type MakeSource = (dice: Dice, module: Module) => Omit<Source, 'module'>;

interface ResourceKind {
  readonly write?: (label: string, ...lines: Lines) => string;
  /** `<name>` is a name of the resource's own. */
  readonly edits: Readonly<Record<string, string>>;
  readonly texts: readonly string[];
  /** Further values, in which `@` is the instance. */
  readonly values?: readonly Value[];
  readonly triggers?: readonly string[];
}

export const text = (expression: string): Value => ({ expression, shape: 'text' });
const list = (expression: string): Value => ({ expression, shape: 'list' });
const record = (expression: string): Value => ({ expression, shape: 'record' });
const whole = (expression: string, path: string): Value => ({ expression, shape: 'whole', path });

const NAME = 'name = "<name>"';
const RENAMED = `name = "<name>${added('-new')}"`;
const RETAGGED = `tags = { team = ${WORD} }`;
const KEEPERS = {
  'gets another keeper': `keepers = { round = ${WORD} }`,
  'gains a null keeper': `keepers = { round = "one"${added(', other = null')} }`,
};
const lines = (...each: string[]) => each.join('\n');
const policy = (members: string) => `assume_role_policy = jsonencode({ Version = "2012-10-17", ${members} })`;
const statement = (action: string) =>
  `Statement = [{ Effect = "Allow", Action = ${action}, Principal = { Service = "ec2.amazonaws.com" } }]`;

const RESOURCES: Record<string, ResourceKind> = {
  aws_launch_template: {
    edits: {
      'gets a larger disk': lines(NAME, edited(disk(50), disk(100))),
      'gets other user data': lines(NAME, disk(50), `user_data = base64encode(${WORD})`),
      'gets a new default': lines(NAME, disk(50), `key_name = ${WORD}`, 'update_default_version = true'),
      'gains instance tags': lines(NAME, disk(50), added(instanceTags('shop'))),
      'gains an explicit false': lines(NAME, disk(50), added('ebs_optimized = false')),
      'is retagged': lines(NAME, disk(50), RETAGGED),
      'is renamed': lines(RENAMED, disk(50)),
      stays: lines(NAME, disk(50)),
    },
    texts: ['id', 'name', 'arn'],
    values: [
      text('tostring(@.latest_version)'),
      text('"v${@.default_version}"'),
      text('"gb${@.block_device_mappings[0].ebs[0].volume_size}"'),
      record('{ main = @.id, side = tostring(@.latest_version) }'),
      list('(@.block_device_mappings[*].device_name)'),
      whole('@.block_device_mappings[0]', 'device_name'),
    ],
    triggers: ['latest_version', 'default_version', 'block_device_mappings', 'block_device_mappings[0].device_name'],
  },
  aws_iam_role: {
    write: role,
    edits: {
      'is renamed': RENAMED,
      'is retagged': lines(NAME, RETAGGED),
      'is described anew': lines(NAME, `description = ${WORD}`),
      'has its policy reworded': lines(NAME, policy(statement(edited('"sts:AssumeRole"', '["sts:AssumeRole"]')))),
    },
    texts: ['arn', 'name', 'id', 'path', 'unique_id'],
  },
  aws_eks_cluster: {
    write: cluster,
    edits: {
      'is renamed': RENAMED,
      'is retagged': lines(NAME, RETAGGED),
      'is upgraded': lines(NAME, `version = ${edited('"1.32"', '"1.33"')}`),
    },
    texts: ['name', 'id', 'version', 'endpoint'],
    values: [list('tolist(@.vpc_config[0].subnet_ids)'), whole('@.vpc_config[0]', 'cluster_security_group_id')],
    triggers: ['vpc_config'],
  },
  aws_key_pair: {
    edits: {
      'is renamed': lines(`key_name = "<name>${added('-new')}"`, 'public_key = "ssh-ed25519 AAAA"'),
      'gets another key': lines('key_name = "<name>"', `public_key = "ssh-ed25519 ${edited('AAAA', 'BBBB')}"`),
      'is retagged': lines('key_name = "<name>"', 'public_key = "ssh-ed25519 AAAA"', RETAGGED),
    },
    texts: ['key_name', 'id', 'key_pair_id'],
  },
  random_pet: { edits: { ...KEEPERS, 'gets longer': `length = ${edited(2, 3)}` }, texts: ['id', 'separator'] },
  random_id: {
    write: (label, ...rest) => resource('random_id', label, 'byte_length = 4', ...rest),
    edits: KEEPERS,
    texts: ['hex', 'dec'],
  },
  random_string: {
    write: (label, ...rest) => resource('random_string', label, 'length = 8', 'special = false', ...rest),
    edits: KEEPERS,
    texts: ['result', 'id'],
  },
  null_resource: {
    edits: { 'is triggered': `triggers = { main = "same", side = ${WORD} }` },
    texts: ['id', 'triggers.main'],
    values: [record('@.triggers')],
  },
  terraform_data: {
    edits: {
      'gets another input': `input = { main = "same", side = ${WORD} }`,
      'is triggered': lines('input = { main = "same", side = "same" }', `triggers_replace = ${WORD}`),
      'gets a string for a number': lines(
        'input = { main = "same", side = "same" }',
        `triggers_replace = ${edited(3, '"3"')}`,
      ),
      'gets a map for an object': `input = ${added('tomap(')}{ main = "same", side = "same" }${added(')')}`,
    },
    texts: ['id', 'input.main', 'output.main', 'output.side'],
    values: [record('@.input'), record('@.output')],
    triggers: ['input', 'output'],
  },
};

function resourceSource(type: string): MakeSource {
  const { edits, texts, values = [], triggers = [] } = RESOURCES[type]!;
  const write = RESOURCES[type]!.write ?? ((label, ...rest) => resource(type, label, ...rest));
  return (dice, module) => {
    const name = module.newName('source');
    const [edit, body] = dice.deal(edits);
    const { label, repetition, key = '', movedBlocks } = place(dice, KEEPING_MOVES, type, name);
    module.add(write(label, repetition, ...body.replaceAll('<name>', `<id>-${name}`).split('\n')), movedBlocks);
    const address = `${type}.${label}`;
    const instance = address + key;
    const attributes = texts.filter((path) => !path.includes('.'));
    return {
      title: `${type} ${edit}`,
      address,
      values: [
        ...texts.map((path) => text(`${instance}.${path}`)),
        whole(instance, dice.pick(attributes)),
        ...values.map((value) => ({ ...value, expression: value.expression.replaceAll('@', instance) })),
      ],
      triggers: [address, instance, ...[...attributes, ...triggers].map((path) => `${instance}.${path}`)],
      template: type === 'aws_launch_template' ? instance : undefined,
    };
  };
}

const subnets: MakeSource = (dice, module) => {
  const label = module.newName('source');
  const [edit, [count, range]] = dice.deal({
    'are one more': [edited(2, 3), '0'],
    'are one fewer': [edited(3, 2), '0'],
    'get another last range': ['2', `\${count.index * ${edited(1, 2)}}`],
  });
  const cidr = `cidr_block = "10.${range}.\${count.index}.0/24"`;
  module.add(resource('aws_subnet', label, `count = ${count}`, 'vpc_id = "vpc-1"', cidr));
  const address = `aws_subnet.${label}`;
  return {
    title: `subnets ${edit}`,
    address,
    values: [
      ...[`${address}[0].id`, `${address}[1].id`, `"n\${length(${address})}"`].map(text),
      ...[`(${address}[*].id)`, `(${address}[*].cidr_block)`, `[for each in ${address} : each.id]`].map(list),
      { expression: `[for each in ${address} : { main = each.cidr_block, side = each.id }]`, shape: 'records' },
      whole(`${address}[0]`, 'id'),
    ],
    triggers: [address, `${address}[0]`, `${address}[1].id`],
  };
};

const switched: MakeSource = (dice, module) => {
  const label = module.newName('source');
  const [edit, count] = dice.deal({ 'switched on': edited(0, 1), 'switched off': edited(1, 0) });
  module.add(resource('random_pet', label, `count = ${count}`));
  const address = `random_pet.${label}`;
  return {
    title: `a resource is ${edit}`,
    address,
    values: [
      text(`try(${address}[0].id, "none")`),
      text(`try(${address}[0].separator, "-")`),
      text(`coalesce(one(${address}[*].id), "none")`),
      list(`concat(["first"], ${address}[*].id)`),
    ],
  };
};

/** Only what waits for the whole module can notice. */
const neighbour: MakeSource = (dice, parent) => {
  const module = parent.newChild();
  const [edit, write] = dice.deal({ added, deleted });
  module.add(template(module.newName('steady')), write(resource('random_pet', module.newName('source'))));
  return { title: `a resource is ${edit}`, address: module.address, values: [text(module.output('"same"'))] };
};

const plain: MakeSource = (dice, module) => {
  const [title, side] = dice.deal({
    'a plain value changes': WORD,
    'a plain value is reworded': edited('"one"', 'lower("ONE")'),
    'a plain value turns sensitive': edited('"one"', 'sensitive("one")'),
    'nothing changes': '"one"',
  });
  const written = `{ main = "same", side = ${side} }`;
  const name = module.newName('setting');
  const isDefault = !side.includes('(') && dice.flip();
  module.add(isDefault ? variable(name, `default = ${written}`) : block('locals', `${name} = ${written}`));
  const held = `${isDefault ? 'var' : 'local'}.${name}`;
  return { title, values: [text(`${held}.main`), text(`${held}.side`), record(held), list(`values(${held})`)] };
};

const setting: MakeSource = (dice, module) => {
  const { edit, texts } = addSetting(dice, module);
  return { title: `a variable ${edit}`, values: texts.map(text) };
};

const SOURCES: Record<string, MakeSource> = {
  ...Object.fromEntries(Object.keys(RESOURCES).map((type) => [type, resourceSource(type)])),
  // Templates are what people edit most.
  'a second template': resourceSource('aws_launch_template'),
  'a third template': resourceSource('aws_launch_template'),
  subnets,
  switched,
  neighbour,
  plain,
  'a second plain value': plain,
  setting,
  'a second setting': setting,
  'a third setting': setting,
};

/** Writes a source in the root, or up to two modules below it. */
export function addSource(dice: Dice, root: Module): Source {
  let module = root;
  while (module.depth < 2 && dice.oneIn(3)) {
    module = module.newChild((label) => place(dice, KEEPING_MOVES, 'module', label));
  }
  return { ...dice.deal(SOURCES)[1](dice, module), module };
}

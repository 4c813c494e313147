// Configurations with faults that have fixes. Each fault lies behind a random chain, and has other readers.
import type { Files } from '../../../tools/lab/run-configuration';
import { withOpenInputs } from '../agreement/open-inputs';
import { Dice } from '../differential/dice';
import {
  attach,
  block,
  cluster,
  CREATE_FIRST,
  data,
  namedGroup,
  resource,
  template,
  variable,
  type Lines,
} from '../support/hcl';
import { Chain, type ChainOptions } from './chain';
import { revisionsOf } from './edited';
import { Module } from './module';
import { addReader, addWaitingModule } from './readers';
import { text, type Source, type Value } from './sources';

export interface FaultyConfiguration {
  readonly title: string;
  readonly files: Files;
}

/** Later edits of the template that every configuration has. */
export const TEMPLATE_EDITS = {
  'new user data': ['"first boot script"', '"second boot script"'],
  'a new name': ['"<id>-template"', '"<id>-template-new"'],
} as const;

const TEMPLATE = 'aws_launch_template.nodes';
const LONGEST_CHAIN = 3;

/** The module that holds the template, in which each fault begins. */
class Scene {
  private readonly source: Source;

  constructor(
    readonly dice: Dice,
    readonly home: Module,
  ) {
    const follows = dice.flip() && 'update_default_version = true';
    home.add(template('nodes', 'name = "<id>-template"', 'user_data = base64encode("first boot script")', follows));
    const values = [`${TEMPLATE}.id`, `${TEMPLATE}.name`].map(text);
    this.source = { title: 'the template', module: home, address: TEMPLATE, values };
  }

  /** A literal in the place of its use, in a local, or as a default. */
  setting(literal: string): string {
    const place = this.dice.pick(['inline', 'local', 'local', 'default']);
    if (place !== 'default') return place === 'local' ? this.home.local(literal) : literal;
    const name = this.home.newName('setting');
    this.home.add(variable(name, `default = ${literal}`));
    return `var.${name}`;
  }

  carry(value: Value, options: ChainOptions = {}): Chain {
    const chain = new Chain(this.dice, [this.source], this.home, value, { ...options, faithful: true, unedited: true });
    return chain.walk(this.dice.between(0, LONGEST_CHAIN));
  }

  /** Sometimes gives a text another reader. `literal` is its value, if that is known before the first apply. */
  share(module: Module, expression: string, literal?: string): void {
    if (this.dice.flip()) addReader(this.dice, module, expression, literal);
  }

  group(module: Module, ...lines: Lines): string {
    const label = module.newName('group');
    module.add(namedGroup(label, ...lines));
    return `aws_eks_node_group.${label}`;
  }

  attachment(module: Module): string {
    if (module === this.home) return attach('nodes');
    const [id, version] = ['id', 'latest_version'].map((name) => module.bring(`${TEMPLATE}.${name}`, this.home));
    return block('launch_template', `id = ${id}`, `version = ${version}`);
  }

  /** A group that follows the template, under a name that comes through a chain. */
  groupNamed(name: string, lifecycle?: string): [Module, string] {
    const chain = this.carry(text(name));
    const line = `node_group_name = ${chain.as('text')}`;
    return [chain.module, this.group(chain.module, line, this.attachment(chain.module), lifecycle)];
  }
}

const pickAlias = (dice: Dice) => dice.pick(['"$Latest"', '"$Latest"', '"$Default"']);

const FAULTS: Record<string, (scene: Scene) => void> = {
  'an alias'(scene) {
    const alias = pickAlias(scene.dice);
    const setting = scene.setting(alias);
    scene.share(scene.home, setting, alias);
    const chain = scene.carry(text(setting));
    const version = chain.module.local(chain.as('text'));
    scene.share(chain.module, version);
    const id = chain.module.bring(`${TEMPLATE}.id`, scene.home);
    const label = scene.dice.oneIn(3) && `labels = { follows = ${version} == ${alias} }`;
    scene.group(chain.module, block('launch_template', `id = ${id}`, `version = ${version}`), label);
  },

  'an alias beside other settings'(scene) {
    const { dice, home } = scene;
    const alias = pickAlias(dice);
    const pool = home.local(`{ id = ${TEMPLATE}.id, version = ${alias}, type = "m5.large" }`);
    scene.share(home, `${pool}.version`, alias);
    const { module, value } = scene.carry({ expression: pool, shape: 'whole' }, { intact: true });
    const held = module.local(value.expression);
    const read = (name: string) =>
      dice.pick([`${held}.${name}`, `try(${held}.${name}, null)`, `lookup(${held}, "${name}", null)`]);
    const attachment = block('launch_template', `id = ${read('id')}`, `version = ${read('version')}`);
    scene.group(module, attachment, `instance_types = [${read('type')}]`);
  },

  'an empty remote_access'(scene) {
    const setting = scene.setting('""');
    scene.share(scene.home, setting, '""');
    const chain = scene.carry(text(setting), { mayBeEmpty: true });
    const key = !scene.dice.oneIn(4) && `ec2_ssh_key = ${chain.as('text')}`;
    const access = `${scene.group(chain.module, block('remote_access', key))}.remote_access`;
    // The block is planned and then not stored, so a resource that read it would fail its own apply.
    if (scene.dice.flip()) chain.module.output(`try(${access}[0].ec2_ssh_key, null)`, 'sensitive = true');
  },

  'a fixed name'(scene) {
    const name = `"${scene.home.newName('workers')}"`;
    const setting = scene.setting(name);
    scene.share(scene.home, setting, name);
    const [module, group] = scene.groupNamed(setting, CREATE_FIRST);
    scene.share(module, `${group}.node_group_name`);
  },

  'a fixed name that others are keyed on'(scene) {
    const { home } = scene;
    const name = `"${home.newName('workers')}"`;
    const group = scene.group(home, `node_group_name = ${scene.setting(name)}`, attach('nodes'), CREATE_FIRST);
    addReader(scene.dice, home, `${group}.node_group_name`, name);
  },

  'a random name'(scene) {
    const { dice, home } = scene;
    const label = home.newName('name');
    const [type, size, result] = dice.pick([
      ['random_pet', 'length = 3', 'id'],
      ['random_id', 'byte_length = 8', 'hex'],
    ] as const);
    home.add(resource(type, label, size, dice.flip() && 'keepers = { round = "1" }'));
    if (dice.oneIn(2)) scene.share(home, `${type}.${label}.${result}`);
    const [module, group] = scene.groupNamed(`"w-\${${type}.${label}.${result}}"`, CREATE_FIRST);
    scene.share(module, `${group}.node_group_name`);
  },

  'an unstable name'(scene) {
    const { dice, home } = scene;
    const stamp = home.local(dice.pick(['uuid()', 'md5(timestamp())']));
    scene.share(home, stamp);
    const [module, group] = scene.groupNamed(`"${home.newName('w')}-\${${stamp}}"`);
    scene.share(module, `${group}.node_group_name`);
  },

  'a deferred input'(scene) {
    const { dice, home } = scene;
    const label = home.newName('main');
    const name = `aws_eks_cluster.${label}.name`;
    home.add(cluster(label, `name = "<id>-${label}"`));
    const relayed = `data.null_data_source.${label}.outputs`;
    const isRelayed = dice.flip();
    home.add(
      isRelayed
        ? data('null_data_source', label, `inputs = { name = ${name}, spot = true, script = ${TEMPLATE}.name }`)
        : data('aws_eks_cluster', label, `name = ${name}`),
    );
    const read = isRelayed ? `${relayed}["name"]` : `data.aws_eks_cluster.${label}.id`;
    scene.share(home, read);
    const chain = scene.carry(text(read));
    const line = `cluster_name = ${chain.as('text')}`;
    const spot = isRelayed && dice.flip() && chain.module.bring(`${relayed}["spot"]`, home);
    scene.group(chain.module, line, spot && `capacity_type = ${spot} == "true" ? "SPOT" : "ON_DEMAND"`);
  },
};

export function composeFaults(seed: number, count: number): FaultyConfiguration[] {
  const dice = new Dice(seed);
  return Array.from({ length: count }, (_, index) => {
    const root = new Module();
    const scene = new Scene(dice, dice.flip() ? root : root.newChild());
    const faults = Array.from({ length: dice.between(1, 2) }, () => dice.deal(FAULTS));
    for (const [, write] of faults) write(scene);
    if (scene.home !== root) addWaitingModule(root, scene.home);
    return {
      title: `${index + 1}. ${faults.map(([name]) => name).join(', and ')}`,
      files: revisionsOf(root.files())[0],
    };
  });
}

/** The same faults, with some of their values kept from Steadyplan. */
export function composeOpenFaults(seed: number, count: number): FaultyConfiguration[] {
  const dice = new Dice(seed);
  return composeFaults(seed, count).map(({ title, files }) => ({
    title: `${title}, with open inputs`,
    files: withOpenInputs([files], dice)[0]!,
  }));
}

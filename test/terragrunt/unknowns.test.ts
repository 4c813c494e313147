// What is not known of a unit is carried along or reported as unseen. Beside each such edit is one that stays quiet.
import { describe, expect, test } from 'vitest';
import { block, file, group, resource, variable } from '../rules/hcl';
import { analyseEdit, pathOf, verdictOf } from '../support/fixture';

const at = (path: string, ...blocks: string[]) => file(`//- ${path}`, ...blocks);
const TYPE = '«c5.large→r5.large»';
const UNIT = 'live/prod/eks/terragrunt.hcl';
const SOURCE = 'source = "${get_repo_root()}/nodes"';
const nodes = (...blocks: string[]) =>
  at('nodes/main.tf', variable('type', 'default = "m5.large"'), variable('owner', 'default = ""'), ...blocks);
const NODES = nodes(group('instance_types = [var.type]'));
const unitAt = (path: string, ...blocks: string[]) => at(path, block('terraform', SOURCE), ...blocks);
const unit = (...blocks: string[]) => NODES + unitAt(UNIT, ...blocks);

const UNSEEN = ['unseen'];
const QUIET: string[] = [];

function table(rows: [title: string, fixture: string, expected: string[]][]) {
  test.each(rows)('%s', (_, fixture, expected) => {
    const { changes, unseen, problems } = analyseEdit(fixture);
    expect(problems).toEqual([]);
    expect([...changes.map(verdictOf), ...unseen.map(() => 'unseen')]).toEqual(expected);
  });
}

describe('a file that get_env() picks', () => {
  const picking = (path: string) => unit(`inputs = yamldecode(file("../../../${path}"))`);
  const account = (fallback: string) =>
    picking(`cfg/\${get_env("ACCOUNT", "${fallback}")}.yaml`) + at(`cfg/${fallback}.yaml`, 'type: t3.large');
  const region = picking('cfg/prod/${get_env("REGION", "us")}.yaml') + at('cfg/prod/us.yaml', 'type: t3.large');
  table([
    ...['nonprod', 'non-prod', 'preprod', 'pre_prod', 'products'].map((name): [string, string, string[]] => [
      `${name} is not prod`,
      account(name) + at('cfg/prod.yaml', `type: ${TYPE}`),
      UNSEEN,
    ]),
    ["not another stage's file", account('nonprod') + at('cfg/dev.yaml', `type: ${TYPE}`), QUIET],
    ['not a neighbour of its own file', account('production') + at('cfg/other.yaml', `type: ${TYPE}`), QUIET],
    ["another region in its stage's folder", region + at('cfg/prod/eu.yaml', `type: ${TYPE}`), UNSEEN],
    ['not that region of another stage', region + at('cfg/dev/us.yaml', `type: ${TYPE}`), QUIET],
  ]);
});

describe('an entry that get_env() picks', () => {
  const picking = (path: string, call: string, entries: string, input = 'type') =>
    NODES + unitAt(path, `locals { all = { ${entries} } }`, `inputs = { ${input} = local.all[get_env(${call})] }`);
  const [prod, dev] = [`dev = "a", prod = "${TYPE}"`, `dev = "${TYPE}", prod = "a"`];
  const bare = 'live/eks/terragrunt.hcl';
  table([
    ["the folder's stage beats the fallback", picking(UNIT, '"ENV", "dev"', prod), ['may replace']],
    ["not the fallback's entry", picking(UNIT, '"ENV", "dev"', dev), QUIET],
    ['a fallback that spells the stage', picking('production/terragrunt.hcl', '"ENV", "prod"', prod), ['may replace']],
    ['a folder that spells it otherwise', picking('prod-eu/terragrunt.hcl', '"ENV", "dev"', prod), UNSEEN],
    ['a variable of another name', picking(UNIT, '"ACCOUNT", "dev"', prod), UNSEEN],
    ['a folder with no stage', picking(bare, '"ENV", "dev"', prod), UNSEEN],
    ["there, the fallback's entry", picking(bare, '"ENV", "dev"', dev), ['may replace']],
    ['there, not an input that no group uses', picking(bare, '"ENV", "dev"', prod, 'owner'), QUIET],
  ]);
});

describe('extra_arguments', () => {
  const extra = (line: string, command = 'plan') =>
    NODES + at(UNIT, block('terraform', SOURCE, block('extra_arguments "a"', `commands = ["${command}"]`, line)));
  const FLAGS = 'split(" ", get_env("FLAGS"))';
  const CREDENTIALS = 'jsondecode(run_cmd("creds"))';
  const inCI = (yes: string, no: string) => `get_env("CI") == "1" ? ${yes} : ${no}`;
  const anyVarFile = extra('required_var_files = ["${get_repo_root()}/vars/${get_env("A")}.tfvars"]');
  const varFile = at('live/prod/eks/big.tfvars', `type = "${TYPE}"`);
  table([
    ['a -var after unknown flags', extra(`arguments = concat(${FLAGS}, ["-var=type=${TYPE}"])`), ['replace']],
    ['a -var before them', extra(`arguments = concat(["-var", "type=${TYPE}"], ${FLAGS})`), ['may replace']],
    ['not another -var', extra(`arguments = concat(${FLAGS}, ["-var=owner=«a→b»"])`), QUIET],
    ['not another flag', extra(`arguments = concat(${FLAGS}, ["-parallelism=«1→2»"])`), QUIET],
    ['not an unknown value of another flag', extra('arguments = ["-lock-timeout=${get_env("«A→B»")}"]'), QUIET],
    ['a list that cannot be taken apart', extra(`arguments = flatten([${FLAGS}, "-var=type=${TYPE}"])`), UNSEEN],
    ['an unknown word', extra('arguments = [run_cmd("flag", "«a→b»")]'), UNSEEN],
    ['a list under a condition', extra(`arguments = ${inCI(`["-var=type=${TYPE}"]`, '[]')}`), UNSEEN],
    ['a word under a condition', extra(`arguments = [${inCI(`"-var=type=${TYPE}"`, '"-lock=false"')}]`), UNSEEN],
    ['not other flags under one', extra(`arguments = ${inCI('["-parallelism=«1→2»"]', '[]')}`), QUIET],
    [
      'a var file after unknown ones',
      extra(`required_var_files = concat(${FLAGS}, ["big.tfvars"])`) + varFile,
      ['replace'],
    ],
    ['a var file under a condition', extra(`optional_var_files = [${inCI('"big.tfvars"', '"b"')}]`) + varFile, UNSEEN],
    ['a var file with an unknown name', anyVarFile + at('vars/x.tfvars', `type = "${TYPE}"`), UNSEEN],
    ['not another value in it', anyVarFile + at('vars/x.tfvars', 'owner = "«a→b»"'), QUIET],
    [
      'a TF_VAR_ over unknown ones',
      extra(`env_vars = merge(${CREDENTIALS}, { TF_VAR_type = "${TYPE}" })`),
      ['replace'],
    ],
    ['a TF_VAR_ under them', extra(`env_vars = merge({ TF_VAR_type = "${TYPE}" }, ${CREDENTIALS})`), ['may replace']],
    ['not another variable', extra(`env_vars = merge(${CREDENTIALS}, { AWS_PROFILE = "«a→b»" })`), QUIET],
    ['what unknown ones come from', extra('env_vars = jsondecode(run_cmd("«a→b»"))'), UNSEEN],
    ['a TF_VAR_ under a condition', extra(`env_vars = ${inCI(`{ TF_VAR_type = "${TYPE}" }`, '{}')}`), UNSEEN],
    ['not another variable under one', extra(`env_vars = ${inCI('{ TF_LOG = "«a→b»" }', '{}')}`), QUIET],
    ['a -var for apply alone', extra(`arguments = ["-var=type=${TYPE}"]`, 'apply'), UNSEEN],
    ['not another -var for it', extra('arguments = ["-var=owner=«a→b»"]', 'apply'), QUIET],
    ['not a -var for import', extra(`arguments = ["-var=type=${TYPE}"]`, 'import'), QUIET],
  ]);
});

describe('generate', () => {
  const GAP = '${run_cmd("id")}';
  const generate = (path: string, text: string, ...lines: string[]) =>
    `generate "a" {\npath = "${path}"\n${lines.join('\n')}\ncontents = <<EOF\n${text}\nEOF\n}`;
  const override = (type: string, ...lines: string[]) => group(`instance_types = ["${type}"]`, ...lines);
  const SUBNETS = `subnet_ids = ["${GAP}"]`;
  const generating = (module: string, path: string, text: string) => module + unitAt(UNIT, generate(path, text));
  const usingLocal = nodes(group('instance_types = [local.type]'));
  const backend = block('terraform', block('backend "s3"', `bucket = "${GAP}"`, 'encrypt = «false→true»'));
  const OVERRIDE = 'a_override.tf';
  table([
    ['an override with a gap', unit(generate(OVERRIDE, override(TYPE, SUBNETS))), UNSEEN],
    ['the gap itself', unit(generate(OVERRIDE, override('a', SUBNETS.replace('"id"', '"«a→b»"')))), UNSEEN],
    ['its removal', unit(`«${generate(OVERRIDE, override('a', SUBNETS))}→»`), UNSEEN],
    ['not its comments or layout', unit(generate(OVERRIDE, override('a', `«→# Ours\n  »${SUBNETS}`))), QUIET],
    ['not an input beside it', unit(generate(OVERRIDE, override('a', SUBNETS)), 'inputs = { owner = "«a→b»" }'), QUIET],
    ['a group that only it declares', generating(nodes(), 'a.tf', override(TYPE, SUBNETS)), UNSEEN],
    ['a local of a group', generating(usingLocal, 'a.tf', `locals { type = "${TYPE}${GAP}" }`), UNSEEN],
    [
      'a known local beside a gap',
      generating(usingLocal, 'a.tf', block('locals', `type = "${TYPE}"`, `b = "${GAP}"`)),
      ['replace'],
    ],
    ['not another local', generating(usingLocal, 'a.tf', block('locals', 'type = "a"', `b = "«a→b»${GAP}"`)), QUIET],
    ['not another resource', unit(generate('a.tf', resource('aws_s3_bucket', 'a', `bucket = "«a→b»${GAP}"`))), QUIET],
    ['not a backend', unit(generate('backend.tf', backend)), QUIET],
    ['a text that is wholly unknown', unit(generate('a.tf', '${run_cmd("«a→b»")}')), UNSEEN],
    [
      'a text under a condition',
      unit(generate(OVERRIDE, `%{ if get_env("A") == "" }\n${override(TYPE)}\n%{ endif }`)),
      UNSEEN,
    ],
    ['an unknown path', unit(generate(`${GAP}_override.tf`, override(TYPE))), UNSEEN],
    ['an unknown switch', unit(generate(OVERRIDE, override('a'), 'disable = get_env("A") == "«a→b»"')), UNSEEN],
    ['a var file with an unknown path', unit(generate(`${GAP}.auto.tfvars`, `type = "${TYPE}"`)), UNSEEN],
    ['a value with a gap in a var file', unit(generate('a.auto.tfvars', `type = "${TYPE}${GAP}"`)), ['may replace']],
    ['not its neighbour', unit(generate('a.auto.tfvars', `type = "${GAP}"\nowner = "«a→b»"`)), QUIET],
    [
      'a file that the module reads',
      generating(nodes(group('instance_types = [file("type.txt")]')), 'type.txt', TYPE),
      UNSEEN,
    ],
    ['not a file that it does not', unit(generate('.terraform-version', '«1→2»')), QUIET],
  ]);

  test('is reported on the block, where a comment accepts it', () => {
    const edit = generate(OVERRIDE, override(TYPE, SUBNETS));
    expect(analyseEdit(unit(edit)).unseen.map(pathOf)).toEqual([UNIT]);
    expect(analyseEdit(unit(`«→# steadyplan:ignore edit-not-compared\n»${edit}`)).unseen).toMatchObject([
      { accepted: true },
    ]);
  });
});

describe('an include with an unknown path', () => {
  const including = (name: string) => unit(block('include', `path = find_in_parent_folders("${name}")`));
  table([
    [
      'a file that it may be',
      including('${get_env("A")}.hcl') + at('live/a.hcl', `inputs = { type = "${TYPE}" }`),
      UNSEEN,
    ],
    ['the path', including('${get_env("«A→B»")}.hcl'), UNSEEN],
    ['not the unit itself', including('${get_env("A")}.hcl') + 'inputs = { owner = "«a→b»" }', QUIET],
  ]);
});

describe('a stack', () => {
  const TEMPLATE = NODES + unitAt('units/eks/terragrunt.hcl', 'inputs = values');
  const member = (source: string, path: string, values: string, header = 'unit "eks"') =>
    block(header, `source = "${source}"`, `path = "${path}"`, `values = ${values}`);
  const stack = (...blocks: string[]) => TEMPLATE + at('live/terragrunt.stack.hcl', ...blocks);
  const [OPEN, REMOTE] = ['eks-${get_env("REGION")}', 'git::https://a.b/c.git//units/eks'];
  const EDITED = `{ type = "${TYPE}" }`;
  const shared = stack(
    'locals { all = read_terragrunt_config("all.hcl").locals }',
    member(REMOTE, 'a', '{ type = local.all.type }'),
  );
  table([
    ['a unit with an unknown path', stack(member('../units/eks', OPEN, EDITED)), ['may replace']],
    ['not its other values', stack(member('../units/eks', OPEN, '{ owner = "«a→b»" }')), QUIET],
    ['a unit with an unknown local source', stack(member('../units/${get_env("A")}', 'a', EDITED)), UNSEEN],
    ['a unit whose local source is missing', stack(member('../catalog/eks', 'a', EDITED)), UNSEEN],
    ['not a database with such a source', stack(member('../${get_env("A")}', 'a', EDITED, 'unit "db"')), QUIET],
    ['a shared file behind a remote unit', shared + at('live/all.hcl', `locals { type = "${TYPE}" }`), UNSEEN],
    ['not another value of it', shared + at('live/all.hcl', block('locals', 'type = "a"', 'b = «1→2»')), QUIET],
    [
      'a remote unit in a local stack',
      stack(member('../inner', 'a', EDITED, 'stack "all"')) +
        at('inner/terragrunt.stack.hcl', member(REMOTE, 'a', 'values')),
      UNSEEN,
    ],
  ]);
});

describe('a file whose name has only a known start', () => {
  const reading = unit('inputs = read_terragrunt_config("${get_repo_root()}/cfg/${run_cmd("env")}").inputs');
  table([['one that it may name', reading + at('cfg/blue', `inputs = { type = "${TYPE}" }`), UNSEEN]]);
});

describe('generated text with an unknown part', () => {
  const generating = (userData: string) =>
    unit(
      block(
        'generate "more"',
        'path = "more.tf"',
        'if_exists = "overwrite"',
        `contents = <<EOF\n${resource('aws_eks_node_group', 'more', 'disk_size = ${run_cmd("size")}', `labels = { a = ${userData} }`)}\nEOF`,
      ),
    );
  table([
    ['a space inside a string inside a template', generating('"$${join("« →»", var.owner)}"'), UNSEEN],
    ['not a space between words', generating('join("-",« →  »var.owner)'), QUIET],
  ]);
});

test('a merge with an unknown part that is marked as a whole keeps its entries secret', () => {
  const inputs = `inputs = sensitive(merge(jsondecode(run_cmd("more")), { type = "${TYPE}" }))`;
  const { changes } = analyseEdit(unit(inputs));
  expect(changes.flatMap(({ causes }) => causes.map(({ after }) => after))).toEqual(['(sensitive)']);
});

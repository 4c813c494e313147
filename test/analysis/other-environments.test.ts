// A fix for one environment's edit goes into text that the others read too.
import { expect, test } from 'vitest';
import { eksCall, file, group, variable } from '../rules/hcl';
import { analyse, fixesFor, sideOf } from '../support/fixture';

function fixesOffered(rule: string, blocks: string[], dev: string, prod: string) {
  const fixture = file(...blocks, '//- dev.tfvars', dev, '//- prod.tfvars', prod);
  const { analysis, findings } = analyse(sideOf(fixture, 'after'), sideOf(fixture, 'before'));
  const finding = findings.find(
    (each) => each.rule === rule && each.instances.some(({ environment }) => environment === 'prod'),
  );
  return fixesFor(analysis, finding!).map(({ id }) => id);
}

test('one cluster is not kept at the cost of another', () => {
  const blocks = [
    variable('auto'),
    eksCall('20.37.2', 'cluster_name = "shop"', 'cluster_compute_config = { enabled = var.auto }'),
  ];
  const offered = (dev: string) =>
    fixesOffered('edit-replaces-cluster', blocks, `auto = ${dev}`, 'auto = «false→true»');
  expect(offered('false')).toContain('keep-cluster');
  expect(offered('true')).not.toContain('keep-cluster');
});

test('a key is not moved while another environment has it, which Terraform refuses', () => {
  const blocks = [variable('pools'), group('for_each = var.pools', 'disk_size = each.value')];
  const offered = (dev: string) =>
    fixesOffered('edit-destroys-group', blocks, `pools = { ${dev} = 20 }`, 'pools = { «a→b» = 20 }');
  expect(offered('c')).toContain('add-moved-block');
  expect(offered('a')).not.toContain('add-moved-block');
});

// Edits that only OpenTofu accepts, or that it reads otherwise than Terraform. The file's name tells which is in use.
import { added, deleted, edited, revisionsOf } from '../composed/edited';
import { block, call, config, group, moved, resource, WORKERS } from '../support/hcl';
import type { History } from '../agreement/verdicts';

const enabled = (flag: string) => block('lifecycle', `enabled = ${flag}`);
const SWITCHED_OFF = enabled(edited('true', 'false'));

const history = (title: string, text: string): History => ({
  title,
  revisions: revisionsOf({ 'main.tofu': text, ...(text.includes('./nodes') && { 'nodes/main.tofu': group() }) }),
});

const removal = (...lines: string[]) => edited(group(), block('removed', `from = ${WORKERS}`, ...lines));

/** All providers share one process, which keeps only its last settings, so there is one instance at a time. */
function regional(title: string, region: string): History {
  const provider = block(
    'provider "aws"',
    'alias = "regional"',
    `for_each = { main = "${region}" }`,
    'region = each.value',
  );
  // OpenTofu reads this file in place of the lab's .tf file of that name, which would configure a second instance.
  const files = { 'standin-provider.tofu': provider, 'main.tofu': group('provider = aws.regional["main"]') };
  // Provider 6 finds the stand-in through AWS_ENDPOINT_URL, and keeps the region in the state.
  return { title, aws: 6, asRoot: true, planOnly: true, revisions: revisionsOf(files) };
}

export const openTofuCases: History[] = [
  history('a group is disabled', group(SWITCHED_OFF)),
  history('a group is enabled', group(enabled(edited('false', 'true')))),
  history('a group gains enabled = true', group(added(enabled('true')))),
  history('a count of one becomes enabled = true', group(deleted('count = 1'), added(enabled('true')))),
  history('enabled = true becomes a count of one', group(added('count = 1'), deleted(enabled('true')))),
  history(
    'a group is moved and disabled',
    config(
      group(SWITCHED_OFF).replace('"workers"', edited('"old"', '"workers"')),
      added(moved('aws_eks_node_group.old', WORKERS)),
    ),
  ),
  history('a module is disabled', call('nodes', './nodes', SWITCHED_OFF)),
  history(
    "a module's count of one becomes enabled = true",
    call('nodes', './nodes', deleted('count = 1'), added(enabled('true'))),
  ),
  {
    title: "a group creates first, as a module's enabled reads it",
    revisions: revisionsOf({
      'main.tofu': config(
        group(`disk_size = ${edited('20', '50')}`),
        call('after', './after', enabled(`${WORKERS}.cluster_name != ""`)),
      ),
      'after/main.tofu': resource('terraform_data', 'it', block('lifecycle', 'create_before_destroy = true')),
    }),
  },
  history('removed has no lifecycle', removal()),
  history('removed says destroy = true', removal(block('lifecycle', 'destroy = true'))),
  history('removed says destroy = false', removal(block('lifecycle', 'destroy = false'))),
  history(
    'a trigger turns sensitive',
    config(
      resource('terraform_data', 't', `input = ${edited('"a"', 'sensitive("a")')}`),
      group(block('lifecycle', 'replace_triggered_by = [terraform_data.t.input]')),
    ),
  ),
  regional("the region of a provider's instance changes", edited('us-east-1', 'us-west-2')),
];

/** The same text in a .tf file, for Terraform. */
export const bareRemoval: History = {
  title: 'removed has no lifecycle',
  revisions: revisionsOf({ 'main.tf': removal() }),
};

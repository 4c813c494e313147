import { run } from '../../server/src/cli/run';
import type { Scratch } from '../support/scratch';

/** Runs a command line in this process, in that folder. */
export async function steadyplan(folder: Scratch, ...args: string[]) {
  const printed = { out: '', err: '' };
  const status = await run(args, {
    cwd: folder.folder,
    out: (text) => (printed.out += text),
    err: (text) => (printed.err += text),
    hasColour: () => false,
  });
  return { status, ...printed };
}

export async function json(folder: Scratch, ...args: string[]) {
  const { status, out, err } = await steadyplan(folder, ...args, '--format', 'json');
  if (err) throw new Error(err);
  return { status, ...JSON.parse(out) };
}

/** The findings of a JSON report as "file:line:column rule". */
export function places(report: { findings: { file: string; rule: string; range: { start: object } }[] }) {
  return report.findings.map(({ file, rule, range }) => `${file}:${Object.values(range.start).join(':')} ${rule}`);
}

/** `body` starts on line 5. */
export function group(body: string, name = 'workers') {
  return `resource "aws_eks_node_group" "${name}" {
  cluster_name    = "shop"
  node_group_name = "${name}"

${body.replace(/^(?=.)/gm, '  ')}
}
`;
}

export const EMPTY_ACCESS = group('remote_access {}');
export const HEALTHY = group('instance_types = ["m5.large"]');

/** A warning with a safe fix. */
export const LATEST_VERSION = `${group('launch_template {\n  id      = aws_launch_template.nodes.id\n  version = "$Latest"\n}')}
resource "aws_launch_template" "nodes" {
  name = "nodes"
}
`;

/** A finding with a review fix that edits both files. */
export const RANDOM_NAME = {
  'names.tf': 'locals {\n  team = "shop"\n}\n\nresource "random_pet" "name" {}\n',
  'main.tf': `resource "aws_eks_node_group" "workers" {
  cluster_name    = "shop"
  node_group_name = "workers-\${random_pet.name.id}"

  lifecycle {
    create_before_destroy = true
  }
}
`,
};

import type { RuleTable } from '../../support/rules';
import { attached, autoscaling, block, file, mixed, refresh, selfManaged, template, variable } from '../hcl';

const LATEST = 'aws_launch_template.nodes.latest_version';
const DEFAULT = 'aws_launch_template.nodes.default_version';
const fixed = (says: string) => [
  { is: 'warning' as const, certain: true, says, fixes: ['manual follow-latest-version' as const], gives: LATEST },
];
const refreshed = (...lines: string[]) => file(template('image_id = "ami-1"'), selfManaged(...lines, refresh()));
const tagged = (value: string) =>
  file(
    template('image_id = "ami-1"'),
    selfManaged(
      attached('"$Latest"'),
      refresh('triggers = ["tag"]'),
      block('tag', 'key = "revision"', `value = ${value}`, 'propagate_at_launch = true'),
    ),
  );

export default {
  rule: 'refresh-never-starts',
  faulty: {
    $Latest: { code: refreshed(attached('«"$Latest"»')), finds: fixed('its version is "$Latest"') },
    'no version': {
      code: refreshed(block('«launch_template»', 'id = aws_launch_template.nodes.id')),
      finds: fixed('with no version given it asks for "$Default"'),
    },
    "a default version beside another workspace's pin, which no fix may drop": {
      code:
        refreshed(attached('«local.version»')) +
        file(
          'locals { version = terraform.workspace == "prod" ? "3" : aws_launch_template.nodes.default_version }',
          '//- .steadyplan.json',
          JSON.stringify({ version: 1, roots: { '.': { environments: { dev: { workspace: 'dev' } } } } }),
        ),
      finds: [{ is: 'warning', says: 'default version' }],
    },
    'an empty version': { code: refreshed(attached('«""»')), finds: fixed('with no version given') },
    'an alias in a mixed policy': { code: refreshed(mixed('«"$Default"»')), finds: fixed('"$Default"') },
    'a default version that does not move': {
      code: refreshed(attached(`«${DEFAULT}»`)),
      finds: fixed('without update_default_version'),
    },
    'a trigger on tags that have nothing of the template': {
      code: tagged('"a"').replace('"$Latest"', '«"$Latest"»'),
      finds: fixed('"$Latest"'),
    },
    'an alias as the fallback of a pin, which stays': {
      code: file(variable('pin', 'default = null'), refreshed(attached('var.pin != null ? var.pin : «"$Latest"»'))),
      finds: [
        { is: 'warning', fixes: ['manual follow-latest-version'], gives: `var.pin != null ? var.pin : ${LATEST}` },
      ],
    },
    'a default version as the fallback of a pin': {
      code: file(variable('pin', 'default = null'), refreshed(attached(`«var.pin != null ? var.pin : ${DEFAULT}»`))),
      finds: [
        { is: 'warning', fixes: ['manual follow-latest-version'], gives: `var.pin != null ? var.pin : ${LATEST}` },
      ],
    },
    'a template that is picked over several lines': {
      code: file(
        variable('spot'),
        template().replace('"nodes"', '"spot"'),
        refreshed(
          attached(
            '«"$Latest"»',
            'id = (\n  var.spot\n  ? aws_launch_template.spot.id\n  : aws_launch_template.nodes.id\n)',
          ),
        ),
      ),
      finds: [{ is: 'warning', fixes: ['manual follow-latest-version'], gives: `: ${LATEST}` }],
    },
    'a template from elsewhere, with no fix': {
      code: file(variable('id'), selfManaged(attached('«"$Latest"»', 'id = var.id'), refresh())),
      finds: [{ is: 'warning', certain: true }],
    },
    'an alias by default, as a doubt': {
      code: file(variable('v', 'default = «"$Latest"»'), template(), selfManaged(attached('var.v'), refresh())),
      finds: [
        {
          is: 'warning',
          certain: false,
          says: 'may start no',
          fixes: ['manual follow-latest-version'],
          gives: `var.v == "$Latest" ? ${LATEST} : var.v`,
        },
      ],
    },
  },
  quiet: {
    "the template's latest version": refreshed(attached()),
    'a number, which is raised by hand': refreshed(attached('"3"')),
    'a default version that moves': file(
      template('update_default_version = true'),
      selfManaged(attached(DEFAULT), refresh()),
    ),
    'a default version that is set by hand': file(
      template('default_version = 2'),
      selfManaged(attached(DEFAULT), refresh()),
    ),
    'an alias with no refresh': file(template(), selfManaged(attached('"$Latest"'))),
    'a group that joins no cluster': file(template(), autoscaling(attached('"$Latest"'), refresh())),
    'the version in a tag that is a trigger': tagged(LATEST),
    'the image in a tag that is a trigger': tagged('"ami-1"'),
    'the version in the name': refreshed(`name = "own-\${${LATEST}}"`, attached('"$Latest"')),
  },
} satisfies RuleTable;

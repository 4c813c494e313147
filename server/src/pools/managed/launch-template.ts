import { termOf } from '../../values/term';
import type { Settled } from '../../values/value';
import type { Evaluation } from '../../instances/evaluation';
import type { ResourceInstance } from '../../instances/resource-instance';

export const LAUNCH_TEMPLATE_TYPE = 'aws_launch_template';

/** Each alias for a version, and the attribute of a template that holds the same number. */
export const ALIASES = { $Latest: 'latest_version', $Default: 'default_version' } as const;

const managedTemplates = new WeakMap<Evaluation, readonly ResourceInstance[]>();

/** Every managed launch template in every module that can be followed. */
export function templatesIn(evaluation: Evaluation): readonly ResourceInstance[] {
  let templates = managedTemplates.get(evaluation);
  if (!templates) {
    templates = [...evaluation.root.descendants()].flatMap((module) => module.instancesOfType(LAUNCH_TEMPLATE_TYPE));
    managedTemplates.set(evaluation, templates);
  }
  return templates;
}

/** The template, managed or read by a data source, that the `id` or `name` of a launch_template block stands for. */
export function templateBehind(
  evaluation: Evaluation,
  argument: 'id' | 'name',
  value: Settled,
): ResourceInstance | undefined {
  if (value.kind === 'unknown' && value.cause?.kind === 'resource' && value.cause.attribute === argument) {
    const instance = evaluation.instances.get(value.cause.address);
    if (instance?.declaration.type === LAUNCH_TEMPLATE_TYPE) return instance;
  }
  if (argument === 'id' || (value.kind !== 'string' && value.kind !== 'unknown')) return undefined;
  const named = templatesIn(evaluation).filter((template) => {
    const name = template.body.argument('name');
    return name && termOf(name) === termOf(value);
  });
  // Two templates of one name are in different regions or accounts.
  return named.length === 1 ? named[0] : undefined;
}

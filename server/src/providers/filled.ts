// What is known of a computed attribute before it has a value.
import { CLUSTER_TYPE } from './eks-cluster';
import { ALIASES } from './launch-template';

const TEXTS = ['id', 'arn', 'name', 'key_name'];
const TEMPLATE_VERSIONS: readonly string[] = Object.values(ALIASES);

/** For one that a provider always fills in, when the resource has it at all. */
export function fillingOf(type: string, attribute: string): 'text' | 'numeral' | undefined {
  const isRandomNumber = type === 'random_integer' && attribute === 'result';
  if (isRandomNumber || TEMPLATE_VERSIONS.includes(attribute)) return 'numeral';
  return TEXTS.includes(attribute) ? 'text' : undefined;
}

/** It may be empty or null, but is of no other type. */
export function isTextAttribute(attribute: string): boolean {
  return /(^|_)(id|arn|name)$/.test(attribute);
}

/** Whatever is read from such a type to serve as an image, a version or a name is not empty. Its other attributes may be. */
export function givesImageOrVersion(type: string): boolean {
  return ['aws_ami', 'aws_ssm_parameter', CLUSTER_TYPE].includes(type);
}

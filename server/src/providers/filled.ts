// The attributes that a provider always fills in, when the resource has them at all.

const TEXTS = ['id', 'arn', 'name', 'key_name'];
const TEMPLATE_VERSIONS = ['latest_version', 'default_version'];

export function fillingOf(type: string, attribute: string): 'text' | 'numeral' | undefined {
  const isRandomNumber = type === 'random_integer' && attribute === 'result';
  if (isRandomNumber || TEMPLATE_VERSIONS.includes(attribute)) return 'numeral';
  return TEXTS.includes(attribute) ? 'text' : undefined;
}

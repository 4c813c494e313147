import { isAws } from './type-names';
// The AWS provider compares IAM policies by what they grant, with hashicorp/awspolicyequivalence.

export function holdsPolicy(type: string, argument: string): boolean {
  return isAws(type) && /(?:^|[._])(?:policy|policy_document|access_policies)$/.test(argument);
}

/** Whether two texts are one policy: layout, the order of lists, and a list of one for a string make no difference. */
export function isSamePolicy(left: string, right: string): boolean {
  try {
    return canonical(JSON.parse(left)) === canonical(JSON.parse(right));
  } catch {
    return false;
  }
}

function canonical(data: unknown): string {
  if (typeof data !== 'object' || data === null) return JSON.stringify(String(data));
  if (Array.isArray(data)) return data.length === 1 ? canonical(data[0]) : `[${data.map(canonical).sort().join()}]`;
  const entries = Object.entries(data).filter(([key, value]) => key !== 'Sid' || value !== '');
  return `{${entries
    .map(([key, value]) => `${JSON.stringify(key)}:${canonical(value)}`)
    .sort()
    .join()}}`;
}

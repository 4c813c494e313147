// A type of resource starts with the name of its provider.

export function isAws(type: string): boolean {
  return type.startsWith('aws_');
}

export function isRandom(type: string): boolean {
  return type.startsWith('random_');
}

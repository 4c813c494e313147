/**
 * How deep a tree may be. Each block, bracket, operator and traversal step counts as a level, so code that recurses
 * over a tree cannot overflow the stack.
 */
export const MAX_NESTING = 256;

export function tooDeep(limit = MAX_NESTING): string {
  return `This is nested more than ${limit} levels deep, which is more than Steadyplan reads.`;
}

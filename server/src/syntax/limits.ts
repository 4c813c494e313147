/**
 * How deep a tree may be. Each block, bracket, operator and traversal step counts as a level, so code that recurses
 * over a tree cannot overflow the stack.
 */
export const MAX_NESTING = 256;

/** An attribute and each object in it take two levels of the tree for one of JSON. */
export const MAX_JSON_NESTING = MAX_NESTING / 2;

export function tooDeep(limit = MAX_NESTING): string {
  return `This is nested more than ${limit} levels deep, which is more than Steadyplan reads.`;
}

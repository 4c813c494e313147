/**
 * How deep a tree may be. Each block, bracket, operator and traversal step counts as a level, so code that recurses
 * over a tree cannot overflow the stack.
 */
export const MAX_NESTING = 256;

export const TOO_DEEP = `This is nested more than ${MAX_NESTING} levels deep, which is more than Steadyplan reads.`;

const HOLDS_A_VALUE = /^(?:random_|time_|null_resource$|terraform_data$)/;
const TRIGGERS = ['keepers', 'triggers', 'triggers_replace', 'input'];

/** A resource that only holds a value or passes time, and stands for nothing in a cloud. */
export function isLogical(type: string): boolean {
  return HOLDS_A_VALUE.test(type);
}

/** Such a resource changes when its triggers do, so without any it never does. */
export function isInert(type: string, written: { has(argument: string): boolean }): boolean {
  return isLogical(type) && !TRIGGERS.some((name) => written.has(name));
}

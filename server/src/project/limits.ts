import { Budget } from '../expressions/budget';

/** docs/limits.md states these; a test holds the two together. */
export const LIMITS = {
  /** Folders that are looked into for a var file that is not near its root, or for the callers of an outside module. */
  foldersSearched: 8_000,
  /** Modules called inside one another. */
  moduleDepth: 64,
  /** Module calls followed from one root, counting each route to a module. */
  moduleCalls: 20_000,
  /** Instances of one resource, module call or dynamic block. */
  instances: 10_000,
  /** Instances that `count` and `for_each` make below one root, the groups and modules inside a call included. */
  instancesPerRoot: 30_000,
  /** Locals, variables and arguments that wait for one another. */
  referenceDepth: 400,
  /** Evaluation steps for one local, variable, output or argument. */
  stepsPerValue: 500_000,
  /** Evaluation steps for one report, hover or fix, in one root and environment. */
  stepsPerRoot: 5_000_000,
} as const;

/** A share of a larger budget: one runaway value ends early, and leaves the rest to the others. */
export class Allowance extends Budget {
  constructor(private readonly whole: Budget) {
    super(LIMITS.stepsPerValue);
  }

  override spend(steps: number): void {
    super.spend(steps);
    this.whole.spend(steps);
  }
}

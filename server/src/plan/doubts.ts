// Why nothing that is said of an instance is certain, whatever its arguments are.
import type { Evaluation } from '../instances/evaluation';
import type { ResourceInstance } from '../instances/resource-instance';
import { satisfies } from '../terraform/versions';
import { doubtAboutPresence } from './existence';
import { reason, type Reason } from './reason';

/** The environment's var files are a guess. */
export function doubtAboutInputs({ doubt }: Pick<Evaluation, 'doubt'>): Reason | undefined {
  return doubt === undefined ? undefined : reason('inputs-in-doubt', doubt);
}

/** The release of the known module that makes it is a guess. */
function doubtAboutRelease({ module }: ResourceInstance): Reason | undefined {
  const doubt = module.node.description?.doubt;
  return doubt === undefined ? undefined : reason('release-in-doubt', doubt);
}

export function doubtBetween(before: ResourceInstance | undefined, after: ResourceInstance): Reason | undefined {
  return (before && doubtAboutSide(before)) ?? doubtAboutSide(after) ?? doubtAboutNarrowing(before, after);
}

export function doubtAboutInstance(instance: ResourceInstance): Reason | undefined {
  return doubtAboutRelease(instance) ?? doubtAboutPresence(instance);
}

function doubtAboutSide(instance: ResourceInstance): Reason | undefined {
  if (instance.lifecycle.damaged) return reason('syntax-error', 'its lifecycle block');
  return doubtAboutInstance(instance);
}

/** A range that is narrowed to an older release was likely running that one, and not its newest. */
function doubtAboutNarrowing(before: ResourceInstance | undefined, after: ResourceInstance): Reason | undefined {
  const [was, is] = [before, after].map((each) => each?.module.node.description);
  if (!was || !is || was.release === is.release || !satisfies(is.release, was.wanted)) return undefined;
  return reason('release-in-doubt', `the baseline allows ${is.name} ${is.release} too, and is taken as ${was.release}`);
}

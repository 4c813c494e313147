// When an update of an autoscaling group replaces its instances, as the provider's resourceGroupUpdate decides it.
import { argumentOrNull, flagIn, isSureBlock } from '../../instances/body-instance';
import type { StoredBlock, StoredBody } from '../../plan/prior-state';
import { reason, type Reason } from '../../plan/reason';
import { branchesOf } from '../../values/choice';
import { restsOnDefault, shapeRestsOnDefault } from '../../values/provenance';
import { isSequence, isTrue, isWhollyKnown, type Value } from '../../values/value';

export const REFRESH = 'instance_refresh';

/** What instances are launched from. A change of any of these starts a refresh without being named in `triggers`. */
export const LAUNCH_SETTINGS: readonly string[] = ['launch_template', 'mixed_instances_policy', 'launch_configuration'];

export interface Refresh {
  /** Why it may leave the nodes alone after all. */
  readonly doubt: Reason | undefined;
}

/** The refresh that a change of a top-level argument or block starts, if any. */
export function refreshOn(group: StoredBody, argument: string): Refresh | undefined {
  const [refresh] = group.blocks(REFRESH).flatMap((block): Refresh | [] => {
    const isTrigger = startsRefresh(argument, argumentOrNull(block.body, 'triggers'));
    return isTrigger ? { doubt: isTrigger === 'surely' ? doubtAboutRefresh(block) : reason('open-condition') } : [];
  });
  return refresh;
}

/** For a group that has a refresh, with these `triggers`. */
export function startsRefresh(argument: string, triggers: Value): 'surely' | 'perhaps' | undefined {
  if (LAUNCH_SETTINGS.includes(argument)) return 'surely';
  const named = branchesOf(triggers).map(
    (each) => isSequence(each) && each.items.some((item) => item.kind === 'string' && item.value === argument),
  );
  if (named.every(Boolean) && !restsOnDefault(triggers)) return 'surely';
  return named.some(Boolean) || !isWhollyKnown(triggers) ? 'perhaps' : undefined;
}

function doubtAboutRefresh(block: StoredBlock): Reason | undefined {
  const { forEach, body } = block;
  if (!isSureBlock(block)) return reason('open-condition');
  if (forEach && shapeRestsOnDefault(forEach)) return reason('on-a-default');
  const skips = body.blocks('preferences').flatMap((each) => branchesOf(flagIn(each.body, 'skip_matching')));
  return skips.some((each) => isTrue(each) || each.kind === 'unknown') ? reason('matching-nodes-stay') : undefined;
}

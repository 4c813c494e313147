// A flag has only one other value, so the edit need not be supposed: it is made, and planned as `diff` would.
import type { Evaluation } from '../../instances/evaluation';
import { originOf } from '../../instances/places';
import { asApplied } from '../../plan/prior-state';
import type { SupposedEdit } from '../../plan/supposed-edit';
import { plannerFor } from '../../pools/kinds';
import type { NodeGroup } from '../../pools/node-group';
import { editedTexts } from '../../rewrite/apply';
import type { Edit } from '../../rewrite/fix';
import { spanText } from '../../syntax/walk';
import { cached } from '../../text/caching';
import { uniqueBy } from '../../text/grouping';
import type { Trace } from '../../values/trace';
import type { HoverContext } from './context';
import type { Plan } from './outcomes';
import { givenAt } from './target';

/** Undefined unless the edited value is `true` or `false` wherever it was met. */
export function flagFlipped(
  context: HoverContext,
  { steps }: SupposedEdit,
): ((group: NodeGroup) => Plan | undefined) | undefined {
  const flips = Array.from(steps, flipOf);
  if (flips.length === 0 || !flips.every((flip) => flip !== undefined)) return undefined;
  const edited = context.evaluationsWith(editedTexts(uniqueBy(flips, ({ file, start }) => `${start} ${file.path}`)));
  const plannerOf = cached((before: Evaluation) => {
    const after = edited(before);
    return after ? plannerFor(asApplied(before), after) : null;
  });
  return ({ evaluation, address, kind }) => {
    const planner = plannerOf(evaluation);
    const after = planner?.pairing.after.instanceAt(address);
    const change = after
      ? planner?.changeOf(after)
      : planner?.removalsOfType(kind.type, (each) => each.equals(address))[0];
    return planner && change ? { planner, change } : undefined;
  };
}

function flipOf(step: Trace): Edit | undefined {
  const [origin, given] = [originOf({ trace: step })?.node, givenAt(step)];
  if (!given || origin?.kind !== 'literal' || typeof origin.value !== 'boolean') return undefined;
  const { file, node } = given;
  const { start, end } = node;
  if (node === origin) return { file, start, end, text: String(!origin.value) };
  return file.format === 'hcl' ? { file, start, end, text: `!(${spanText(file, node)})` } : undefined;
}

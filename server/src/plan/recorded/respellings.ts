// Several edits may lie behind one value. One that only spells the same value otherwise is not its cause.
import { evaluate } from '../../expressions/evaluate';
import { usersAncestry } from '../../instances/places';
import type { Holder } from '../../syntax/key-paths';
import type { Declared } from '../../terraform/declarations';
import { marksDiffer } from '../../values/provenance';
import type { Value } from '../../values/value';
import { editsIn } from '../blame';
import type { EditedText } from '../edited-text';
import type { Planner } from '../planner';

/** The edit that `blame` found or, if that is a mere respelling, the smallest other that has a part in the value. */
export function beyondRespellings(
  planner: Planner,
  blamed: EditedText,
  value: Value | undefined,
): EditedText | undefined {
  if (!value || !isRespelling(planner, blamed, value)) return blamed;
  return editsIn(planner).tightestBehind([value], false, (edit) => !isRespelling(planner, edit, value));
}

/** Whether the baseline's expression, put back into the present text, gives the same. */
function isRespelling(planner: Planner, edit: EditedText, value: Value): boolean {
  const site = usersAncestry(value).find((step) => step.site.node === edit.node)?.site;
  if (!site || !edit.earlier) return false;
  const evaluation = planner.pairing.after;
  const valueAt = ({ file, node }: Declared<Holder>): Value | undefined =>
    node.kind === 'block'
      ? undefined
      : evaluation.named('an edit', site, () => evaluate(node.value, { ...evaluation.contextAt(site), file }));
  const [was, is] = [valueAt(edit.earlier), valueAt(edit)];
  return was !== undefined && is !== undefined && planner.relate(was, is, 'typed') === 'same' && !marksDiffer(was, is);
}

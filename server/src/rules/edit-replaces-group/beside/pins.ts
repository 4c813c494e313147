// A value that reaches a piece from outside is the same for the old group and its copy, so one has to spell its own out.
import { evaluate } from '../../../expressions/evaluate';
import { dirname } from '../../../files/paths';
import type { Evaluation } from '../../../instances/evaluation';
import { usersAncestry } from '../../../instances/places';
import { EditFinder, type EditedText } from '../../../plan/edited-text';
import { sourceOf } from '../../../rewrite/hcl-text';
import { isEntry, nameOfHolder } from '../../../syntax/key-paths';
import type { Node } from '../../../syntax/tree';
import { spanText } from '../../../syntax/walk';
import { isWithin, type Declared } from '../../../terraform/declarations';
import { isTerragruntFile } from '../../../terraform/file-kinds';
import { referencesIn } from '../../../terraform/reference';
import { cached } from '../../../text/caching';
import { isSensitive } from '../../../values/provenance';
import { termOf } from '../../../values/term';
import { ancestryOf, pathOf, type Trace } from '../../../values/trace';
import { isPrimitive, UNSET, type Value } from '../../../values/value';
import { asOperand, isPerInstance, isSameText, literalOf, respelled } from '../../common/expression-text';
import { readAround, restsOnInputs } from '../../common/unseen-runs';
import { moduleHolding, type Piece, type Side } from './pieces';
import { settingsOfSide, type SideSetting } from './settings';

interface Pinning {
  readonly side: Side;
  readonly pinned: keyof Piece;
  /** The edits outside the side that have a part in a value. */
  readonly editsBehind: (value: Value) => EditedText[];
}

const editsAgainst = cached((other: Evaluation) => new EditFinder(other));

/** The arguments that can be copied out of a resource, since changing them does not end it. */
const LASTING = ['count', 'for_each', 'version'];

/** The values that one side needs written out, by setting. All the instances of the text have to agree on each. */
export function pinsFor(pieces: readonly Piece[], pinned: keyof Piece): Map<string, string> {
  const [first = new Map<string, string>(), ...others] = pieces.map((piece) => pinsOf(piece, pinned));
  return new Map([...first].filter(([name, text]) => others.every((each) => each.get(name) === text)));
}

/** The constants outside the pieces that some pinned settings are made from. */
export function constantsBehind(sides: readonly Side[], names: readonly string[]): Declared<Node>[] {
  return sides.flatMap((side) => {
    const settings = settingsOfSide(side);
    // A file's path would pass for one of its secrets.
    return names
      .flatMap((name) => usersAncestry(settings.get(name)?.value ?? UNSET))
      .flatMap(({ step, site }) => (step === 'written' && !isWithin(site, side) && !readAround(site) ? site : []));
  });
}

/** Whether an edit lies neither in a piece nor around it. */
export function isOutside(edit: EditedText, side: Side): boolean {
  return !isWithin(edit, side) && !isWithin(side, edit);
}

function pinsOf({ earlier, present }: Piece, pinned: keyof Piece): Map<string, string> {
  const [side, other] = pinned === 'earlier' ? [earlier, present] : [present, earlier];
  const [settings, others] = [settingsOfSide(side), settingsOfSide(other)];
  const spelling = ({ file }: Side, setting: SideSetting | undefined): string =>
    setting?.entry ? spanText(file, setting.entry.value) : '';
  const editsBehind = (value: Value): EditedText[] =>
    editsAgainst(other.group.evaluation)
      .innermostBehind([value])
      .filter((edit) => isOutside(edit, side));
  const pinOf = (name: string): string | undefined => {
    const [own, theirs] = [settings.get(name), others.get(name)];
    if (own?.entry && (!own.value || referencesIn(own.entry.value).length === 0)) return undefined;
    const value = own?.value ?? UNSET;
    const isSpeltAlike = isSameText(spelling(side, own), spelling(other, theirs));
    const isSame = termOf(value) === termOf(theirs?.value ?? UNSET);
    if (isSame && (isSpeltAlike || pinned === 'present')) return undefined;
    if (!isSpeltAlike && editsBehind(value).length === 0) return undefined;
    // A refactoring has taken away what the baseline's text refers to.
    if (isSame) return theirs?.entry && sourceOf(other.file, theirs.entry.value);
    return settingSpelledOut({ entry: own?.entry, value }, { side, pinned, editsBehind });
  };
  const pins = new Map<string, string>();
  for (const name of new Set([...settings.keys(), ...others.keys()])) {
    const text = pinOf(name);
    if (text !== undefined) pins.set(name, text);
  }
  return pins;
}

/** The whole value where that is the same in every run, and else the expression with its edited references spelt out. */
function settingSpelledOut({ entry, value = UNSET }: SideSetting, pinning: Pinning): string | undefined {
  const { side } = pinning;
  const isPerElement = entry !== undefined && side.node.kind === 'block' && isPerInstance(entry.value);
  const whole = isPerElement ? undefined : spelledOut(value, pinning);
  const scope = moduleHolding(side);
  if (whole !== undefined || !entry || !scope || isTerragruntFile(side.file.path)) return whole;
  const texts = new Map<string, string | undefined>();
  for (const { kind, node } of referencesIn(entry.value)) {
    const read = kind === 'each' || kind === 'count' ? UNSET : evaluate(node, scope.contextIn(side.file));
    if (pinning.editsBehind(read).length === 0) continue;
    // Each element takes its part of such a collection, and one that is added later would find none in a constant.
    if (isPerElement && !isPrimitive(read)) return undefined;
    texts.set(spanText(side.file, node), spelledOut(read, pinning));
  }
  if (texts.size === 0 || [...texts.values()].includes(undefined)) return undefined;
  const source = sourceOf(side.file, entry.value);

  return (
    texts.get(source) ??
    respelled(source, (part) => {
      const text = texts.get(part);
      return text && asOperand(text);
    })
  );
}

/** As a constant, or else as the expression that the edited local, input or entry has on this side. */
function spelledOut(value: Value, { side, pinned, editsBehind }: Pinning): string | undefined {
  if (isSensitive(value)) return undefined;
  const edits = editsBehind(value);
  // The old group never spells out an input: in a run that gives it another value, that would replace the group.
  const varies = (steps: Iterable<Trace>): boolean =>
    restsOnInputs(steps, side.file, side.group, pinned === 'earlier' ? [side] : [side, ...edits]);
  const ancestry = usersAncestry(value);
  const isFromResource = ancestry.some(
    ({ step, site }) =>
      step === 'argument' &&
      isEntry(site.node) &&
      !isWithin(site, side) &&
      !isWithin(site, side.group.resource.declaration) &&
      !LASTING.includes(nameOfHolder(site.file, site.node)),
  );
  const literal = isFromResource || varies(ancestry) ? undefined : literalOf(value);
  if (literal !== undefined) return literal;
  const path = pathOf(value.trace);
  const positionOf = ({ node }: EditedText): number => path.findIndex(({ site }) => site?.node === node);
  const whole = edits.find((edit) => positionOf(edit) !== -1);
  if (!whole || !isEntry(whole.node) || isPerInstance(whole.node)) return undefined;
  const later = path.slice(0, positionOf(whole));
  if (varies([...later, ...ancestryOf(later.flatMap(({ influences }) => influences))])) return undefined;
  return dirname(whole.file.path) === dirname(side.file.path) ? sourceOf(whole.file, whole.node.value) : undefined;
}

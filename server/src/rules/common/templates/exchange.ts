// Puts a reference in the place of some of the versions that a group asks for, and leaves the others as they are.
import type { Attachment } from '../../../pools/templates/attachment';
import type { Alias } from '../../../pools/templates/template-version';
import { applyEdits } from '../../../rewrite/apply';
import { isCopyable, operandOf, quote } from '../../../rewrite/hcl-text';
import type { Rewrite } from '../../../rewrite/rewrite';
import type { Expression, SourceFile } from '../../../syntax/tree';
import { spanText, unwrap } from '../../../syntax/walk';
import { referencesIn } from '../../../terraform/reference';
import { branchesOf } from '../../../values/choice';
import { ancestryOf, pathOf } from '../../../values/trace';
import type { Settled, Value } from '../../../values/value';
import type { FixContext } from '../../rule';
import { isEditable } from '../sharing';
import { alternativesOf, replaceAmongAlternatives } from '../twin-branches';
import { restsOnInputs } from '../unseen-runs';
import { wouldBe } from '../would-be';
import { attachmentsLike, givesNumber, isUnchanged, versionArgumentOf, versionCases } from './attachments';

export interface Unwanted {
  readonly replaces: (version: Settled, of: Attachment) => boolean;
  /** Where those versions are an alias, which the new text can then test for. */
  readonly alias: Alias | undefined;
  /** Where the argument itself spells that out. */
  readonly literal?: Expression | undefined;
  /** The number that the reference has to give. */
  readonly follows: Alias;
}

export interface VersionExchange {
  /** All that the same block makes. */
  readonly siblings: readonly Attachment[];
  /** Whether a reference is the right number for each of them, and leaves every other version as it is. */
  accepts(reference: string): boolean;
  readonly write: (rewrite: Rewrite, text: string) => Rewrite;
}

/** In the group's own `version` argument. */
export function versionExchange(
  attachment: Attachment,
  { replaces, alias, literal, follows }: Unwanted,
  context: FixContext,
): VersionExchange | undefined {
  const [{ group }, version] = [attachment, versionArgumentOf(attachment)];
  if (!version || !isEditable(group.resource.declaration) || !isCopyable(version.file, version.node)) return undefined;
  const { file, node } = version;
  const siblings = attachmentsLike(attachment, context);
  const valueIn = ({ block }: Attachment, part: Expression | string): Value => wouldBe(part, block.body.context);
  const givesOne = (part: Expression): boolean =>
    siblings.some((each) => branchesOf(valueIn(each, part)).some((branch) => replaces(branch, each)));
  const target = literal ?? narrowest(node.value, givesOne);
  const operand = operandOf(file, target);
  // Where an input can give another version, only the alias may be exchanged.
  const isFixed =
    literal !== undefined || siblings.every((each) => takesNoInput(target, valueIn(each, target), file, each));
  if (!isFixed && !alias) return undefined;
  const spell = (text: string): string =>
    isFixed || !alias ? text : `${operand} == ${quote(alias)} ? ${text} : ${operand}`;
  const edited = (text: string): string => {
    const [start, end] = [target.start - node.value.start, target.end - node.value.start];
    return applyEdits(spanText(file, node.value), [{ start, end, text: `(${spell(text)})` }]);
  };
  return {
    siblings,
    accepts: (reference) =>
      siblings.every((each) => {
        const [tried, isReplaced] = [valueIn(each, edited(reference)), (one: Settled): boolean => replaces(one, each)];
        const keepsOthers = versionCases(each, tried).every((one) => isReplaced(one.version) || isUnchanged(one));
        return keepsOthers && givesNumber(each, tried, follows, isReplaced);
      }),
    write: (rewrite, text) => replaceAmongAlternatives(rewrite, file, target, spell(text)).wrap(file, target),
  };
}

/** The innermost alternative that alone gives something, so that the others need not be repeated. */
function narrowest(expression: Expression, gives: (part: Expression) => boolean): Expression {
  const [only, another] = alternativesOf(unwrap(expression)).filter(gives);
  return only && !another ? narrowest(only, gives) : expression;
}

/**
 * No input can make the version anything else: it is a literal, a resource's attribute, or a local that is one of
 * these.
 */
function takesNoInput(written: Expression, version: Value, file: SourceFile, { group }: Attachment): boolean {
  if (version.kind === 'unknown')
    return (
      referencesIn(written).every(({ kind }) => ['resource', 'each', 'count'].includes(kind)) ||
      !restsOnInputs(ancestryOf(version.trace), file, group, [])
    );
  const steps = pathOf(version.trace).map(({ step }) => step);
  return (
    version.kind !== 'choice' && steps.every((step) => ['argument', 'reference', 'local', 'written'].includes(step))
  );
}

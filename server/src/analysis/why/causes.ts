// A difference of a real plan as plain data, with a sentence on how it comes about.
import { basename } from '../../files/paths';
import type { Difference, Link, ResourceChange } from '../../plan/change';
import { isRecorded } from '../../plan/recorded/differences';
import { TAINTED } from '../../plan/triggers';
import { effectOf } from '../../plan/verdict';
import { isDesiredSize } from '../../pools/kinds';
import { causeClause, transitionOf } from '../../rules/common/edits/causes';
import { listed } from '../../text/words';
import { KNOWN_AFTER_APPLY, render } from '../../values/render';
import type { Value } from '../../values/value';
import { LONGEST_VALUE, notesAlong } from '../changes';
import { locate } from '../locations';
import type { ChangeCause } from '../results';
import type { Secrets } from '../secrets';
import type { Origin } from './origin';
import type { ShownValues } from './shown-values';

export interface ToldCause {
  readonly cause: ChangeCause;
  /** The whole way from the place to the argument, as a sentence. */
  readonly story: string;
}

export function causeFrom(change: ResourceChange, origin: Origin, values: ShownValues, secrets: Secrets): ToldCause {
  const { chain, kind } = origin;
  const [{ difference, upstream }, first] = [chain[0], chain.at(-1) as Link];
  const at = locate(origin.at);
  const isOnSecret = secrets.isSecretAt(at);
  const { before, after } = values.of(change.address, difference, isOnSecret);
  const show = (value: Value | undefined): string | null => (value ? render(value, LONGEST_VALUE) : null);
  const isUnknown = (each: Difference): boolean => isRecorded(each) && each.part?.isUnknown === true;
  const transition = (each: Difference): string => {
    if (kind === 'tainted' || kind === 'requested') return kind === 'tainted' ? 'a taint' : '-replace';
    if (isUnknown(each)) return `${each.path.dotted} is not known until apply`;
    if (each.path.steps.length === 0) return 'a replacement';
    if (each.standing && each.after && !each.upstream) return `${each.path.dotted} differs on each plan`;
    return transitionOf({ ...each, ...values.of(first.change.address, each, isOnSecret) });
  };
  const way = `${causeClause(chain, transition)}.`;
  const remark = remarkOn(origin, first);
  const explanation = [upstream && way, remark].filter(Boolean).join(' ');
  const cause = {
    argument:
      difference.path.dotted ||
      (kind === 'tainted' ? TAINTED.path.dotted : kind === 'requested' ? '(-replace)' : '(unknown)'),
    effect: effectOf(difference.verdict),
    before: show(before),
    after: isUnknown(difference) ? KNOWN_AFTER_APPLY : show(after),
    ...at,
    origin: kind,
    ...(explanation && { explanation }),
    steps: notesAlong(chain, origin.at),
    ...(origin.deleted && { deleted: locate(origin.deleted) }),
  };
  return { cause, story: difference.path.steps.length === 0 ? explanation : [way, remark].filter(Boolean).join(' ') };
}

function remarkOn(
  { kind, grounds, variable, chain, deleted }: Origin,
  { change, difference }: Link,
): string | undefined {
  const owner = chain.length > 1 ? change.address.shortText : 'It';
  const argument = difference.path.dotted;
  if (deleted)
    return `The edit deletes what line ${locate(deleted).range.start.line} of ${basename(deleted.file.path)} had.`;
  if (variable) return `The run set ${variable} where we cannot see it, as with -var, TF_VAR_ or another var file.`;
  switch (grounds?.kind) {
    case 'unexplained':
      return `We cannot explain this: ${grounds.why}.`;
    case 'tainted':
      return `${owner} is tainted, as after a create that failed. If it is sound, "terraform untaint" keeps it.`;
    case 'requested':
      return 'The run asked for this with -replace.';
    case 'unignored':
      return `${argument} is no longer in ignore_changes, so the written value takes the place of the live one.`;
    case 'drift': {
      const isSize = isDesiredSize(argument);
      return `${argument} was changed outside Terraform${isSize ? ', as an autoscaler does' : ''}, and the apply undoes that.`;
    }
    case 'answer': {
      const release = /release_version|image_id/.test(argument) ? ', as with a new AMI release' : '';
      const sources = listed(
        grounds.sources.map(({ shortText }) => shortText),
        undefined,
        'or',
      );
      return `${argument} comes from ${sources}, which can give another answer with no edit here${release}.`;
    }
    default:
      return kind === 'unexplained' ? 'We cannot explain this: no edit that we see gives it another value.' : undefined;
  }
}

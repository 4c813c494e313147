// Where a difference of a real plan starts, and the line to name for it.
import { declarationOf, headerOf, originOf, placeOf, placeOfHolder, usersPath } from '../../instances/places';
import type { ResourceInstance } from '../../instances/resource-instance';
import { blame, blameRemoval, editsIn, type Blame } from '../../plan/blame';
import type { Difference, Link, ResourceChange } from '../../plan/change';
import { EditFinder } from '../../plan/edited-text';
import { absenceOf } from '../../plan/existence';
import type { Planner } from '../../plan/planner';
import { isRecorded, type Provenance } from '../../plan/recorded/differences';
import { beyondRespellings } from '../../plan/recorded/respellings';
import { terraformRoot, wayTo, writtenAt } from '../../plan/recorded/written';
import { addressIn } from '../../project/module-tree';
import { keyPathAt } from '../../syntax/key-paths';
import type { Address } from '../../terraform/address';
import type { Declaration } from '../../terraform/declarations';
import { isUsersFile, wholeFile, type Place } from '../../terraform/problem';
import { sourcesOf } from '../../values/unknown';
import { isMapping, type Value } from '../../values/value';
import type { CauseOrigin } from '../results';
import { PLAN_VARIABLES } from './inputs';

export interface Origin {
  readonly kind: CauseOrigin;
  readonly at: Place;
  readonly chain: Blame['chain'];
  readonly grounds?: Provenance | undefined;
  /** Such as `var.size`. */
  readonly variable?: string;
  /** Text of the baseline that the edit deletes. `at` is then what takes its place, or else the block that had it. */
  readonly deleted?: Place;
}

export class Origins {
  constructor(private readonly planner: Planner) {}

  of(change: ResourceChange, difference: Difference, declaredAt: Place): Origin {
    if (!change.after) {
      const grounds = isRecorded(difference) ? difference.grounds : undefined;
      const kind = grounds?.kind === 'tainted' || grounds?.kind === 'requested' ? grounds.kind : 'unexplained';
      return { kind, at: declaredAt, grounds, chain: [{ change, difference, upstream: undefined }] };
    }
    const { edit, chain } = blame(this.planner, change, difference, declaredAt);
    const { change: owner, difference: first, upstream } = chain.at(-1) as Link;
    const instance = owner.after as ResourceInstance;
    const declared = owner === change ? declaredAt : declarationOf(instance);
    const grounds = isRecorded(first) ? first.grounds : undefined;
    const found = (kind: CauseOrigin, place: Place | undefined): Origin => ({
      kind,
      at: place ?? declared,
      chain,
      grounds,
    });

    if (grounds?.kind === 'unexplained') return found('unexplained', declaredAt);
    if (grounds?.kind === 'tainted' || grounds?.kind === 'requested') return found(grounds.kind, declared);
    if (grounds?.kind === 'unignored') return found('edit', ignoreChangesOf(instance));
    if (upstream?.source.kind === 'impure' && isUsersFile(upstream.source.site.file))
      return found('standing', placeOf(upstream.source.site));
    if (upstream?.change && !upstream.change.after) return { ...this.ofRemoval(upstream.change), chain };
    if (upstream?.change?.after && !upstream.change.before) return { ...this.ofCreation(upstream.change.after), chain };
    // Text that was edited counts only if it gave the value that differs another value than the baseline has.
    const isEdited = !isRecorded(first) || first.isEdited;
    const cause = isEdited && edit && !grounds && beyondRespellings(this.planner, edit, first.after);
    if (cause) return found('edit', placeOfHolder(cause));
    const earlier = isRecorded(first) && isEdited && !grounds ? first.earlier : undefined;
    const removal = this.removalBehind(earlier);
    if (removal) return { ...this.ofRemoval(removal), chain };

    const value = valueAtFault(first, instance);
    const variable = grounds || first.standing ? undefined : this.variableGiving(value);
    if (variable) return { ...found('variable', headerOf(variable)), variable: variable.key };
    // A managed resource's header says nothing of an attribute that it computes, and the reference to that does.
    const step =
      value && usersPath(value).find(({ site: { node } }) => node.kind !== 'block' || node.type.text !== 'resource');
    const written = step && placeOf(step.site);
    if (grounds) return found(grounds.kind, written);
    if (first.standing) return found('standing', written);
    const deleted = this.deletedBehind(earlier);
    if (deleted) return { ...found('edit', written), deleted };
    // The value is another than in the baseline, and each edit that we see behind it leaves it as it was.
    return isEdited && edit ? found('unexplained', declaredAt) : found('text', written);
  }

  /** On what leaves it out, or else where its block stood. Without a baseline we cannot tell where that was. */
  ofRemoval({ address, before }: ResourceChange): Pick<Origin, 'kind' | 'at'> {
    const { planner } = this;
    const { declaration, source, blindSpot } = absenceOf(
      addressIn(planner.pairing.after.project.tree, address),
      planner.pairing.after,
    );
    const { instance, call } = wayTo(address, planner.pairing.after);
    // A plan made with -destroy also removes what the text still has.
    if ((instance && !instance.address.isOpen) || blindSpot || (call && !call.module))
      return { kind: 'unexplained', at: this.nearest(address) };
    if (before)
      return {
        kind: 'edit',
        at: blameRemoval(planner, before, addressIn(planner.pairing.after.project.tree, address)),
      };
    const [step] = source ? usersPath(source) : [];
    const header = declaration && isUsersFile(declaration.file) ? headerOf(declaration) : undefined;
    return { kind: 'text', at: step ? placeOf(step.site) : (header ?? this.nearest(address)) };
  }

  /** On the edit that gives it its key, or else on its block. */
  private ofCreation(instance: ResourceInstance): Pick<Origin, 'kind' | 'at'> {
    const edits = editsIn(this.planner);
    const edit = this.planner.pairing.isUnedited ? undefined : edits.tightestBehind(instance.keySources, true);
    return edit ? { kind: 'edit', at: placeOfHolder(edit) } : { kind: 'text', at: declarationOf(instance) };
  }

  /** The user's last block on the way to an address, or else the root's folder. */
  nearest(address: Address): Place {
    const { after } = this.planner.pairing;
    const { call, instance } = wayTo(address, after);
    if (instance) return declarationOf(instance);
    return call ? headerOf(call.parent.usersBlock(call.declaration)) : wholeFile(after.project.root.id);
  }

  /** What the baseline's value read and the plan removes. A fallback, as in `try`, keeps no trace of that. */
  private removalBehind(earlier: Value | undefined): ResourceChange | undefined {
    const read = (earlier ? sourcesOf(earlier) : []).flatMap(({ cause }) =>
      cause.kind === 'resource' ? cause.address : [],
    );
    return read.flatMap((address) =>
      this.planner.removalsOfType(address.type).filter(({ before }) => address.equals(before?.address)),
    )[0];
  }

  private deletedBehind(earlier: Value | undefined): Place | undefined {
    // Seen from the present text, the baseline's is the edit, and what is new there has no counterpart.
    const edit = new EditFinder(this.planner.pairing.after).tightestBehind([earlier], false, (each) => !each.earlier);
    return edit && placeOfHolder(edit);
  }

  /** The root variable that a value is, or is taken from, if only the plan has that. */
  private variableGiving(value: Value | undefined): Declaration | undefined {
    const site = value && originOf(value);
    const [name = ''] = site?.file.path === PLAN_VARIABLES ? keyPathAt(site.file, site.node.start) : [];
    const variable = terraformRoot(this.planner.pairing.after).definition.variables.get(name);
    return variable && isUsersFile(variable.file) ? variable : undefined;
  }
}

function ignoreChangesOf({ declaration: { lifecycle } }: ResourceInstance): Place | undefined {
  const written = lifecycle.attributes.get('ignore_changes');
  return written && isUsersFile(written.file) ? placeOfHolder(written) : undefined;
}

/** Of a map, that is the one entry that differs. */
function valueAtFault({ after, path }: Difference, instance: ResourceInstance): Value | undefined {
  const isNarrowed = after && isMapping(after) && after.entries.size === 1 && !writtenAt(instance, path).isBlock;
  return isNarrowed ? [...after.entries.values()][0] : after;
}

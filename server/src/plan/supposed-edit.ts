// Follows an edit that is not in the text along the traces of values, to tell which of them would change with it.
import { originOf } from '../instances/places';
import { blankTestIn, isEmptyLiteral } from '../syntax/blank-tests';
import { isEntry } from '../syntax/key-paths';
import { contains } from '../syntax/spans';
import type { Node } from '../syntax/tree';
import { calledName, nodesIn } from '../syntax/walk';
import { isUsersFile } from '../terraform/problem';
import { heldBy, heldFrom, holdsUnknown, isCallOf } from '../values/holding';
import { deepTrace, restsOnDefault } from '../values/provenance';
import { ancestryOf, Mark, pathOf, type Site, type Trace } from '../values/trace';
import { sourcesOf } from '../values/unknown';
import type { Unknown, Value } from '../values/value';
import type { SupposedValue } from './supposition';

/** Supposes another value at the steps that `isEdited` accepts. Of a collection, any part may be the one that differs. */
export class SupposedEdit implements SupposedValue {
  readonly kind = 'edit';
  /** The edited steps that the values asked about so far have passed through. */
  readonly steps = new Set<Trace>();

  constructor(
    private readonly isEdited: (step: Trace) => boolean,
    /** The edit puts one value for another, so a test of whether there is any comes out as before. */
    private readonly staysFilled = false,
  ) {}

  /** Where the edited values were written or computed. */
  origins(): Site[] {
    return [...this.steps].flatMap((step) => originOf({ trace: step }) ?? []);
  }

  /** Whether the value is the edited one or an item of it, and not one entry among others of a different sort. */
  becomes(value: Value): boolean {
    const isPlain = ({ node }: Site): boolean => node.kind === 'block' || !nodesIn(node).some(isEntry);
    return this.reach(value) === 'surely' && this.origins().every(isPlain);
  }

  /** Whether the value rests on a root's default that the edited text does not read. A run may override that. */
  needsDefault(value: Value): boolean {
    const isMarked = ({ marks }: Trace): boolean => (marks & Mark.rootDefault) !== 0;
    if (!restsOnDefault(value) || [...this.steps].some(isMarked)) return false;
    const origins = this.origins();
    return ![...ancestryOf(deepTrace(value))].some(
      (step) => isMarked(step) && origins.some((each) => isPartOf(each, step)),
    );
  }

  reach(value: Value): 'surely' | 'perhaps' | undefined {
    const whole = deepTrace(value);
    const edited = [...ancestryOf(whole)].filter(this.isEdited);
    if (edited.length === 0) return undefined;
    for (const step of edited) this.steps.add(step);
    const origins = edited.flatMap((step) => originOf({ trace: step }) ?? []);
    const isChanged = (step: Trace): boolean => edited.includes(step) || origins.some((each) => isPartOf(each, step));
    if ([...heldBy(value)].some(isChanged)) return 'surely';
    if (!this.staysFilled || origins.some(({ node }) => mayBeBlank(node))) return 'perhaps';
    const holdsEdit = (operand: Trace): boolean => [...heldFrom([measured(operand)])].some(isChanged);
    const deciding = ancestryOf(whole, (step) =>
      asksIfBlank(step) ? step.influences.filter((each) => !holdsEdit(each)) : withoutUnusedDefault(step),
    );
    return edited.some((step) => deciding.has(step)) ? 'perhaps' : undefined;
  }
}

/** Supposes another value for some unknowns, which have no text to follow. */
export function supposeOtherUnknown(isChanged: (source: Unknown) => boolean): SupposedValue {
  const reach: SupposedValue['reach'] = (value) => {
    if (!sourcesOf(value).some(isChanged)) return undefined;
    return holdsUnknown(value, (part) => (part.cause && isChanged(part)) || undefined) ? 'surely' : 'perhaps';
  };
  return { kind: 'edit', reach };
}

/** Whether a step is written inside a collection of the user's. */
function isPartOf({ file, node }: Site, { site }: Trace): boolean {
  if (site?.file !== file || !isUsersFile(file) || node.kind === 'block') return false;
  return contains(node, site.node);
}

/** A block is a variable with no value in sight. */
function mayBeBlank(node: Node): boolean {
  return node.kind === 'block' || (node.kind !== 'attribute' && node.kind !== 'object-item' && isEmptyLiteral(node));
}

/** As `x != ""`, `length(x) > 0` and `coalesce(x, y)` do. */
function asksIfBlank({ site, previous }: Trace): boolean {
  const node = site?.node;
  if (node?.kind === 'call') return previous !== undefined && calledName(node).startsWith('coalesce');
  return node?.kind === 'binary' && blankTestIn(node) !== undefined;
}

/** What a length is taken of, or else the operand itself. */
function measured(operand: Trace): Trace {
  const { site, influences } = pathOf(operand).at(-1) ?? operand;
  return (isCallOf(site, 'length') && influences[0]) || operand;
}

/** Where `lookup` takes its default, that is the step before. */
function withoutUnusedDefault({ site, previous, influences }: Trace): readonly Trace[] {
  return previous && isCallOf(site, 'lookup') ? influences.slice(0, 2) : influences;
}

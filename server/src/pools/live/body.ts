// A resource's arguments as the state has them. Where its value cannot be held against the text's, such as beside an
// open input, the baseline's text stands in. Where text and state agree the text's value is used, for its type and marks.
import { isSureBlock } from '../../instances/body-instance';
import { ALWAYS } from '../../instances/repetition';
import type { StoredBlock, StoredBody } from '../../plan/prior-state';
import { agrees } from '../../plan/recorded/agreement';
import type { ArgumentFact } from '../../providers/argument';
import {
  holdsSecret,
  holdsText,
  isAttributes,
  isEmpty,
  isList,
  type Attributes,
  type Recorded,
} from '../../recorded/attributes';
import type { RecordedInstance } from '../../recorded/snapshot';
import { plannedValueOf, storedValueOf, typedValueOf } from '../../recorded/values';
import { AttributePath } from '../../terraform/attribute-path';
import { markDeeply } from '../../values/provenance';
import { termOf } from '../../values/term';
import { Mark } from '../../values/trace';
import { isIdentical } from '../../values/type-relations';
import { isWhollyKnown, type Value } from '../../values/value';

/** How far one resource's state can be trusted to mirror its text. */
export interface StateTrust {
  /** Undefined for a data source. */
  readonly facts: ReadonlyMap<string, ArgumentFact> | undefined;
  readonly types: RecordedInstance['types'];
  /** Otherwise the present text stands in for it. */
  readonly hasBaseline: boolean;
  /** False where the state is known to hold something other than what is written. */
  readonly mirrors: (path: AttributePath) => boolean;
  /** We know all that its provider stores, so a value that no text explains is an argument that was removed. */
  readonly isExact: boolean;
  readonly keepsNulls: (path: AttributePath) => boolean;
  /** By the baseline, whose value there says nothing of the live one. */
  readonly wasIgnored: (path: AttributePath) => boolean;
}

interface Texts {
  readonly was: StoredBody | undefined;
  readonly now: StoredBody | undefined;
}

export class LiveBody implements StoredBody {
  private readonly text: StoredBody | undefined;

  constructor(
    private readonly trust: StateTrust,
    private readonly attributes: Attributes,
    private readonly texts: Texts,
    private readonly path = AttributePath.EMPTY,
  ) {
    this.text = texts.was ?? texts.now;
  }

  get damaged(): boolean {
    return this.text?.damaged ?? false;
  }

  names(): string[] {
    const unwritten = [...this.attributes.keys()].filter((name) => this.isGiven(name));
    return [...new Set([...(this.text?.names() ?? []), ...unwritten])];
  }

  hasBlocks(type: string): boolean {
    return (
      this.factOf(type)?.isBlock === true || [this.texts.was, this.texts.now].some((each) => each?.hasBlocks(type))
    );
  }

  argument(name: string): Value | undefined {
    const live = this.liveOf(name);
    if (live === undefined) return this.text?.argument(name);
    if (this.hasBlocks(name)) return undefined;
    const [was, now] = [this.texts.was?.argument(name), this.texts.now?.argument(name)];
    if (was && this.agrees(name, was)) return markDeeply(was, Mark.borneOut);
    if (now && !isWhollyKnown(now)) {
      if (!this.trust.wasIgnored(this.path.child(name))) return this.text?.argument(name);
      // A hash can be held only against a whole value.
      if (holdsSecret(live)) return plannedValueOf(live);
    }
    if (now && this.agrees(name, now)) return now;
    const isUnedited = was !== undefined && now !== undefined && termOf(was) === termOf(now);
    const typed = this.typed(name);
    // The collections that we build need not be of the kind that Terraform's are.
    if (isUnedited && typed && agrees(was, live))
      return this.trust.hasBaseline ? was : markDeeply(typed, Mark.mayBeRespelled);
    if (isUnedited && !this.trust.isExact && holdsText(live))
      return this.agrees(name, was, true) ? was : markDeeply(storedValueOf(live), Mark.mayBeRespelled);
    const isWritten = [was, now].some((each) => each && each.kind !== 'null');
    return isWritten || this.isGiven(name) ? (typed ?? storedValueOf(live)) : undefined;
  }

  blocks(type: string): readonly StoredBlock[] {
    const live = this.liveOf(type);
    const [was = [], now = []] = [this.texts.was?.blocks(type), this.texts.now?.blocks(type)];
    const stored =
      isList(live) && live.every(isAttributes) ? live : live !== undefined && isEmpty(live) ? [] : undefined;
    const isSet = this.factOf(type)?.isSet ?? true;
    const isOpen = now.some((block) => !isSureBlock(block) || (isSet && now.length > 1 && !isAllKnown(block.body)));
    if (!stored || isOpen) return this.text?.blocks(type) ?? [];
    if (was.length + now.length === 0 && !this.isGiven(type)) return [];
    return stored.map((attributes, at): StoredBlock => {
      const over = (texts: Texts): LiveBody =>
        new LiveBody(this.trust, attributes, texts, this.path.child(type).child(at));
      const [earlier, later] = [was, now].map((blocks) =>
        isSet && blocks.length > 1
          ? blocks.find(({ body }) => over({ was: body, now: undefined }).mirrors(body))
          : blocks[at],
      );
      const { forEach } = earlier ?? later ?? now[0] ?? {};
      return { presence: ALWAYS, standsForMany: false, forEach, body: over({ was: earlier?.body, now: later?.body }) };
    });
  }

  /** Whether this is the block of a set that some text made. */
  private mirrors(body: StoredBody): boolean {
    return body.names().every((name) => {
      const value = body.argument(name);
      return !value || value.kind === 'null' || this.agrees(name, value);
    });
  }

  private agrees(name: string, value: Value, allowsRespelling = false): boolean {
    const typed = this.typed(name);
    if (typed && !isIdentical(typed, value)) return false;
    const isRead = this.trust.facts === undefined;
    const spelling = allowsRespelling ? 'barest' : this.trust.isExact ? 'exact' : 'trimmed';
    const keepsNulls = this.trust.keepsNulls(this.path.child(name));
    const { type, isSet = isRead } = this.factOf(name) ?? {};
    return agrees(value, this.attributes.get(name), { type, isSet, mayHaveMoreKeys: isRead, keepsNulls, spelling });
  }

  private typed(name: string): Value | undefined {
    const live = this.attributes.get(name);
    const isTyped = this.factOf(name)?.type === 'any' && live !== undefined && !holdsSecret(live);
    return isTyped ? typedValueOf(live, this.trust.types?.[name]) : undefined;
  }

  /** The state has a value that only an argument can have put there. */
  private isGiven(name: string): boolean {
    const fact = this.factOf(name);
    const counts = this.trust.isExact || !this.text;
    return counts && fact !== undefined && !fact.optionalComputed && !isEmpty(this.liveOf(name));
  }

  private liveOf(name: string): Recorded | undefined {
    const { facts, mirrors, isExact } = this.trust;
    const live = this.attributes.get(name);
    if (live === undefined || (facts && !this.factOf(name)) || !mirrors(this.path.child(name))) return undefined;
    // Of a list of objects that may be written as blocks, the facts know no field.
    if (facts && !this.factOf(name)?.isBlock && this.hasBlocks(name)) return undefined;
    // Some types store a hash of a secret, or nothing of it.
    return isExact || !holdsSecret(live) ? live : undefined;
  }

  private factOf(name: string): ArgumentFact | undefined {
    return this.trust.facts?.get(this.path.child(name).dotted);
  }
}

function isAllKnown(body: StoredBody): boolean {
  return body.names().every((name) => {
    const value = body.argument(name);
    return value
      ? isWhollyKnown(value)
      : body.blocks(name).every((block) => isSureBlock(block) && isAllKnown(block.body));
  });
}

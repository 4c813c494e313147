import { belongs, isIndented } from './hints';
import { openBraces, type Bracket, type Line } from './lines';
import { isTopLevelHeader } from './sections';

/** The text of one item between braces: a line, and the lines that its brackets run on to. */
export interface Segment {
  readonly start: number;
  end: number;
  /** The body, if the item is a block. */
  block: Group | undefined;
  /** It opens a heredoc or comment that never ends, so the lines after it may be text and not code. */
  readonly runsOn: boolean;
}

/** What lies between a pair of brackets, or in a whole section. */
export interface Group {
  readonly kind: 'section' | 'block' | 'object' | 'brackets';
  readonly opener: Bracket;
  readonly line: Line;
  readonly parent: Group | undefined;
  readonly indentedInParent: boolean;
  readonly segments: Segment[];
  end: number;
  closed: boolean;
  /** Whether its first line looks like its own; undefined until there is one. */
  plausible: boolean | undefined;
  hasUnclosedChild: boolean;
  /** The group that closed on the latest line. */
  lastChild: Group | undefined;
}

export interface Outline {
  readonly section: Group;
  /** By the offset of their opening brace. */
  readonly objects: ReadonlyMap<number, Group>;
  /** Braces had to be added or ignored. */
  readonly repaired: boolean;
}

/** Each round finds one unclosed brace. Any beyond these run to the end of the section. */
const MAX_ROUNDS = 8;
/** How many open brackets a `)` or `]` may pass on the way to its partner. */
const MAX_SKIPPED = 4;
const OPENER_OF: Readonly<Record<string, string>> = { ')': '(', ']': '[', '}': '{' };

/** Pairs the brackets of a section, deciding which of them lack a partner. */
export function outlineOf(lines: readonly Line[], head: Line): Outline {
  const balance = openBraces(lines);
  const indented = isIndented(lines);
  const unclosed = new Set<number>();
  for (;;) {
    const matcher = new Matcher(head, indented, balance, unclosed);
    const suspect = matcher.match(lines);
    if (!suspect) return { section: matcher.section, objects: matcher.objects, repaired: balance !== 0 };
    unclosed.add(suspect.opener.offset);
  }
}

class Matcher {
  readonly section: Group;
  readonly objects = new Map<number, Group>();
  private top: Group;
  /** Closing braces that are missing and not yet accounted for; negative when there are too many. */
  private missing: number;
  /** Where the text that has been placed so far ends. */
  private reached: number;

  constructor(
    private readonly head: Line,
    private readonly indented: boolean,
    balance: number,
    private readonly unclosed: ReadonlySet<number>,
  ) {
    this.top = this.section = newGroup('section', { token: '', offset: head.start }, head, undefined);
    this.missing = unclosed.size < MAX_ROUNDS ? balance - unclosed.size : 0;
    this.reached = head.start;
  }

  /** Stops early with a brace that it takes to be unclosed. */
  match(lines: readonly Line[]): Group | undefined {
    const braceless = this.findLinesWithoutBrace(lines);
    for (const [index, line] of lines.entries()) {
      this.leaveUnclosedGroups(line);
      if (this.missing > 0 && this.cannotHold(line)) return this.blame(this.top);
      this.top.plausible ??= belongs(line, this.top, this.indented) === true;
      this.startSegment(line.start, line);
      for (const bracket of line.brackets) {
        if (bracket.token in OPENER_OF) this.close(bracket, line, lines[index + 1]);
        else this.open(bracket, line);
      }
      if (braceless.has(line)) this.open({ token: '{', offset: line.end - 1 }, line);
      this.reach(line.end);
      if (this.missing > 0 && line.unclosed === 'string' && this.top.line === line && this.mayBeBlamed())
        return this.top;
    }
    while (this.top !== this.section) {
      if (this.missing > 0 && this.top.kind !== 'brackets' && !this.isUnclosed(this.top)) return this.blame(this.top);
      this.leave(false);
    }
    return undefined;
  }

  /** Headers and assignments whose opening brace is not typed yet, though the closing one is. */
  private findLinesWithoutBrace(lines: readonly Line[]): Set<Line> {
    const found = new Set<Line>();
    for (const [index, line] of lines.entries()) {
      const next = lines[index + 1];
      if (this.missing >= 0 || !next) break;
      if ((line.shape === 'words' || line.endsWithEquals) && (!this.indented || next.indent > line.indent)) {
        found.add(line);
        this.missing++;
      }
    }
    return found;
  }

  private leaveUnclosedGroups(line: Line): void {
    const startsItem = line.shape === 'assignment' || line.shape === 'header';
    while (this.top.kind === 'brackets' ? startsItem : this.isUnclosed(this.top) && !this.isHead(this.top)) {
      if (line.shape !== 'closer' && belongs(line, this.top, this.indented)) return;
      this.leave(false);
    }
  }

  private cannotHold(line: Line): boolean {
    if (!this.mayBeBlamed() || belongs(line, this.top, this.indented) !== false) return false;
    // One line out of step proves little, but a closing brace further left than its partner does.
    return !(this.indented && this.top.indentedInParent) || line.brackets[0]?.token === '}';
  }

  private mayBeBlamed(): boolean {
    const { top } = this;
    return (top.kind === 'block' || top.kind === 'object') && !this.isHead(top) && !this.isUnclosed(top);
  }

  /** `group` lacks a brace, unless one of the groups that end it has taken that brace for its own. */
  private blame(group: Group): Group {
    for (let child = group.lastChild; child; child = child.lastChild) if (!child.plausible) return child;
    return group;
  }

  private open(opener: Bracket, line: Line): void {
    const parent = this.top;
    const segment = parent.segments.at(-1);
    const startsBlock = parent.kind !== 'object' && segment?.start === line.start && !segment.block && isHeader(line);
    const kind = opener.token !== '{' ? 'brackets' : startsBlock ? 'block' : 'object';
    this.top = newGroup(kind, opener, line, parent);
    if (kind === 'block' && segment) segment.block = this.top;
    if (kind === 'object' && !line.endsWithEquals) this.objects.set(opener.offset, this.top);
    this.startSegment(opener.offset + 1, line);
  }

  private close(closer: Bracket, line: Line, next: Line | undefined): void {
    const partner = closer.token === '}' ? this.partnerOfBrace(line, next) : this.partnerOfBracket(closer);
    if (!partner) return;
    if (closer.offset > line.start) this.reach(closer.offset);
    while (this.top !== partner) {
      if (this.top.kind !== 'brackets' && !this.isUnclosed(this.top)) this.missing--;
      this.leave(false);
    }
    if (closer.offset === line.start && partner.segments.at(-1)?.start === line.start) partner.segments.pop();
    this.reached = closer.offset + 1;
    this.leave(true);
    if (partner.line !== line && line.end - line.start === 1) this.top.lastChild = partner;
  }

  private partnerOfBrace(line: Line, next: Line | undefined): Group | undefined {
    if (this.missing < 0 && this.isStrayBrace(line, next)) {
      this.missing++;
      return undefined;
    }
    while (this.top.kind === 'brackets' || this.isUnclosed(this.top)) this.leave(false);
    return this.top === this.section ? undefined : this.top;
  }

  private isStrayBrace(line: Line, next: Line | undefined): boolean {
    const { top } = this;
    if (top.kind === 'section' || top.kind === 'brackets' || line.unclosed) return true;
    if (top.line === line) return false;
    if (line.shape !== 'closer') return top.kind === 'block' || next?.shape === 'closer';
    if (!this.indented) return this.isHead(top);
    return line.indent > top.line.indent || (next !== undefined && next.indent > top.line.indent && this.isHead(top));
  }

  private partnerOfBracket(closer: Bracket): Group | undefined {
    let group: Group | undefined = this.top;
    for (let skipped = 0; group && skipped <= MAX_SKIPPED; skipped++, group = group.parent) {
      if (group.opener.token === OPENER_OF[closer.token]) return group;
      if (group.kind !== 'brackets' && !(group.kind === 'object' && (this.missing > 0 || this.isUnclosed(group))))
        break;
    }
    return undefined;
  }

  private startSegment(start: number, line: Line): void {
    if (this.top.kind === 'brackets') return;
    if (line.shape !== 'closer') this.top.lastChild = undefined;
    this.top.segments.push({ start, end: start, block: undefined, runsOn: line.unclosed === 'heredoc or comment' });
  }

  private reach(offset: number): void {
    this.reached = offset;
    const segment = this.top.segments.at(-1);
    if (segment) segment.end = Math.max(segment.start, offset);
  }

  private leave(closed: boolean): void {
    const group = this.top;
    group.closed = closed;
    group.end = Math.max(this.reached, group.opener.offset + 1);
    this.top = group.parent ?? this.section;
    this.top.hasUnclosedChild ||= !closed && (group.kind !== 'brackets' || group.hasUnclosedChild);
    this.reach(group.end);
  }

  private isUnclosed(group: Group): boolean {
    return group.kind !== 'section' && this.unclosed.has(group.opener.offset);
  }

  /** A top-level block holds the rest of its section unless a brace closes it. */
  private isHead(group: Group): boolean {
    return group.kind === 'block' && group.line === this.head && isTopLevelHeader(this.head);
  }
}

function isHeader(line: Line): boolean {
  return line.shape === 'header' || line.shape === 'words';
}

function newGroup(kind: Group['kind'], opener: Bracket, line: Line, parent: Group | undefined): Group {
  const startsItem = parent?.segments.at(-1)?.start === line.start;
  const indentedInParent =
    parent?.kind === 'section' ||
    (parent !== undefined && (startsItem ? line.indent > parent.line.indent : parent.indentedInParent));
  const end = opener.offset;
  return {
    kind,
    opener,
    line,
    parent,
    indentedInParent,
    segments: [],
    end,
    closed: false,
    hasUnclosedChild: false,
    plausible: undefined,
    lastChild: undefined,
  };
}

/** UTF-16 offsets into a file's text; `end` is exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Name extends Span {
  readonly text: string;
}

export interface Comment extends Span {
  /** The whole comment with its delimiters, without the line end. */
  readonly text: string;
}

export interface SyntaxProblem extends Span {
  readonly message: string;
  /** There is no text at all, as the file could not be read. */
  readonly isUnreadable?: true;
}

export interface SyntaxTree {
  readonly body: Body;
  readonly comments: readonly Comment[];
  readonly errors: readonly SyntaxProblem[];
}

/** The text between a block's braces, or a whole file. */
export interface Body extends Span {
  readonly attributes: readonly Attribute[];
  readonly blocks: readonly Block[];
  /** Recovery skipped text directly in this body, so something that looks absent may be half typed. */
  readonly damaged: boolean;
}

export interface Attribute extends Span {
  readonly kind: 'attribute';
  readonly name: Name;
  /** Offset of the `=`. */
  readonly equals: number;
  readonly value: Expression;
}

export interface Block extends Span {
  readonly kind: 'block';
  readonly type: Name;
  /** `text` is decoded; the span includes any quotes. */
  readonly labels: readonly Name[];
  readonly body: Body;
}

export type Expression =
  | Literal
  | Template
  | Identifier
  | Member
  | Index
  | Splat
  | SplatItem
  | Call
  | Unary
  | Binary
  | Conditional
  | Tuple
  | ObjectConstructor
  | For
  | TemplateFor
  | Parenthesized
  | Invalid;

/** A number, keyword or string with no interpolation; also a template's literal text, and a bare object key. */
export interface Literal extends Span {
  readonly kind: 'literal';
  /** Escapes, strip markers and heredoc indentation are already applied. */
  readonly value: string | number | boolean | null;
  /** A number with more digits than `value` holds. */
  readonly inexact?: true;
}

export interface Template extends Span {
  readonly kind: 'template';
  /** An `%{ if }` is a Conditional whose branches are Templates. An interpolation's span leaves out `${` and `}`. */
  readonly parts: readonly Expression[];
  /** The template is one interpolation and nothing else, so its value keeps its type. */
  readonly unwrapped: boolean;
}

export interface TemplateFor extends Span {
  readonly kind: 'template-for';
  readonly keyName: string | undefined;
  readonly valueName: string;
  readonly collection: Expression;
  readonly body: Expression;
}

export interface Identifier extends Span {
  readonly kind: 'identifier';
  readonly name: string;
}

export interface Member extends Span {
  readonly kind: 'member';
  readonly object: Expression;
  readonly name: Name;
}

/** `a[b]`, and the legacy `a.0`. */
export interface Index extends Span {
  readonly kind: 'index';
  readonly collection: Expression;
  readonly key: Expression;
}

export interface Splat extends Span {
  readonly kind: 'splat';
  readonly source: Expression;
  /** What is taken from each element: members, indexes and splats that bottom out in a SplatItem. */
  readonly each: Expression;
}

/** Stands for the current element; its span is the `[*]` or `.*`. */
export interface SplatItem extends Span {
  readonly kind: 'splat-item';
}

export interface Call extends Span {
  readonly kind: 'call';
  /** With any namespace, as in `provider::aws::arn_parse`. */
  readonly name: Name;
  readonly args: readonly Expression[];
  /** The last argument is followed by `...`. */
  readonly expandLast: boolean;
}

export interface Unary extends Span {
  readonly kind: 'unary';
  readonly operator: '!' | '-';
  readonly operand: Expression;
}

export type BinaryOperator = '||' | '&&' | '==' | '!=' | '<' | '<=' | '>' | '>=' | '+' | '-' | '*' | '/' | '%';

export interface Binary extends Span {
  readonly kind: 'binary';
  readonly operator: BinaryOperator;
  readonly left: Expression;
  readonly right: Expression;
}

export interface Conditional extends Span {
  readonly kind: 'conditional';
  readonly test: Expression;
  readonly whenTrue: Expression;
  readonly whenFalse: Expression;
}

export interface Tuple extends Span {
  readonly kind: 'tuple';
  readonly items: readonly Expression[];
}

export interface ObjectConstructor extends Span {
  readonly kind: 'object';
  readonly items: readonly ObjectItem[];
  /** Recovery skipped text between the braces, so a key that looks absent may be half typed. */
  readonly damaged: boolean;
}

export interface ObjectItem extends Span {
  readonly kind: 'object-item';
  /** A bare name is a string Literal. */
  readonly key: Expression;
  /** Offset of the `=` or `:`. */
  readonly equals: number;
  readonly value: Expression;
}

export interface For extends Span {
  readonly kind: 'for';
  readonly keyName: string | undefined;
  readonly valueName: string;
  readonly collection: Expression;
  /** Present when the result is an object. */
  readonly key: Expression | undefined;
  readonly value: Expression;
  readonly grouped: boolean;
  readonly filter: Expression | undefined;
}

export interface Parenthesized extends Span {
  readonly kind: 'parenthesized';
  readonly inner: Expression;
}

/** Text that is no expression. It evaluates to an unknown. */
export interface Invalid extends Span {
  readonly kind: 'invalid';
}

export type Node = Expression | ObjectItem | Attribute | Block;

/**
 * Only the user's own text is shown, blamed or edited.
 * `installed` is someone else's or generated. `described` is in no file that the user could open, as a known module's
 * description or the text of `-var`.
 */
export type Owner = 'user' | 'installed' | 'described';

/** A parsed file. `path` is absolute, with forward slashes; `text` has no byte order mark. */
export interface SourceFile extends SyntaxTree {
  readonly path: string;
  readonly text: string;
  readonly format: 'hcl' | 'json';
  readonly owner: Owner;
}

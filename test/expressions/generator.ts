// Seeded expressions for the comparison with Terraform and for the soundness property.

/** What an expression is meant to give. Now and then it gives something else, so that errors are compared too. */
export type Kind = keyof typeof LITERALS;

const words = (text: string) => text.split(' ');
const quoted = (...texts: string[]) => texts.map((text) => JSON.stringify(text).replace(/([$%])\{/g, '$1$1{'));

export const FILES = {
  'plain.txt': 'héllo\r\nworld\n',
  'greeting.tftpl': 'Hello, ${a}!%{ if can(b) } ${jsonencode(b)}%{ endif }\n',
  'list.tftpl': '%{ for key, item in a ~}\n${key}=${upper(item)}\n%{ endfor ~}\n',
  'whole.tftpl': '${a}',
};

export const LITERALS = {
  text: quoted(
    ...words('a b ab A-b_c m5.large 1 0 -2 1.50 1e3 007 true TRUE é 👍🏽x ß a,b,,c <&>'),
    '',
    ' a b ',
    'x\ny\r\n',
    'e\u0301',
    '\ufb01\uffee',
  ),
  number: words('0 1 2 3 -1 -7 10 255 0.5 -2.5 0.1 1.25 2.675 1000000 0.00001 1e21'),
  small: words('0 1 2 3 -1 4'),
  bool: words('true false'),
  texts: [
    '[]',
    '["a"]',
    '["b", "a", "b"]',
    '["", "a", null]',
    'tolist(["x", "y"])',
    'toset(["b", "a"])',
    'compact([])',
  ],
  numbers: ['[1]', '[3, 1, 2]', '[0.1, 0.2]', 'toset([10, 9])', 'tolist([1, 1])'],
  bools: ['[]', '[true]', '[true, false]', '[null, true]', '["true"]'],
  list: [
    '[1, "a", true]',
    '[[1], [], ["a", ["b"]]]',
    '[{ a = 1 }, { a = "x" }]',
    '[{ a = 1 }, { b = 2 }]',
    '[null]',
    'tolist(null)',
  ],
  map: [
    '{}',
    '{ a = "x" }',
    '{ b = 2, a = 1 }',
    '{ a = null, b = "y" }',
    'tomap({ a = "1", ab = "2" })',
    '{ a = ["p", "q"], b = ["p"] }',
    '{ a = { b = 1 }, b = true }',
  ],
  key: quoted('a', 'b', 'ab', 'zz'),
  null: ['null', 'null', 'tostring(null)', 'tonumber(null)'],
  pattern: quoted(
    'a',
    '[a-z]+',
    '^(.)(x)?',
    '(?P<first>\\w)(?P<rest>.*)',
    'b*',
    '',
    '(?i)A|\\d',
    '(',
    '(?P<n>a)(b)',
    '\\pL{2}',
    '(?=a)',
    '$',
  ),
  search: quoted('a', '', ',', '/', '//', '/[a-z]/', '/(a)|(?P<n>b)/', '/b*/', '/^/', '/[/'),
  replacement: quoted('', '-', '$1', '${1}x$1x', '$n$$', '$0$&$'),
  format: quoted(
    ...words('%s %v %#v %d %q %t %5s| %-5s| %05d %+d %x %X %b %o %.2f %f %8.0f %.1s %05s %% %z %[1]s%[1]v %e %'),
    'a %s b',
  ),
  format2: quoted('%s-%s', '%[2]v %[1]v', '%v%d', '%[2]s', '%s'),
  json: quoted(
    '{"a": [1, 2.5, null], "b": {"c": "\\u00e9"}}',
    '[]',
    'null',
    '"x"',
    '1e2',
    'true ',
    '{',
    '[1,]',
    '{"a":1,"a":2}',
    '12345678901234567890',
    '{"__proto__": 1}',
    '',
  ),
  yaml: quoted(
    'a: 1\nb: [x, "2", 2.5]\n',
    '- yes\n- No\n- ~\n- on\n- y\n- n\n- tRUE\n',
    'a: &x {p: 1}\nb: *x\n',
    'x: &x {p: 1, q: 1}\ny:\n  p: 2\n  <<: *x\n  q: 3\n',
    'a: |\n  one\n  two\nb: >-\n  one\n  two\n',
    'a:\n',
    '1: 1.10\ntrue: -3\n',
    'a: 1\na: 2\n',
    '[1.2.3, 10Gi, 1:30, m5.large]',
    '010',
    '2024-01-02',
    'a: [',
    '---\nx\n',
  ),
  csv: quoted('a,b\n1,2\n', 'a\r\n"x,""y"""\r\n\r\nz', 'a,b\n1,', 'a,b\n', 'a,a\n1,2', 'a,b\n1', 'a\nx"y', ''),
  base64: quoted('YQ==', 'w6k=', '', 'YQ', '/w==', 'YW\nJj', 'Y===', 'YR=='),
  cidr: quoted(
    '10.0.0.0/16',
    '192.168.1.77/24',
    '172.16.0.0/30',
    '10.1.2.3/32',
    '010.0.0.0/8',
    '10.0.0.0',
    '10.0.0.256/8',
    'fd00::/56',
  ),
  encoding: quoted('UTF-8', 'UTF-16LE'),
  lines: quoted('one\ntwo', '#!/bin/sh\n\n  indented: "x"\n', 'a\n\n', 'a "b" \\', 'x'.repeat(90), 'word '.repeat(18)),
  digits: quoted('10', '-ff', 'Zz', '+7', '', '1_0'),
  base: words('2 10 16 36 62 1'),
  path: quoted('plain.txt', 'absent.txt'),
  template: quoted('greeting.tftpl', 'list.tftpl', 'whole.tftpl', 'absent.tftpl'),
  folder: quoted('a/b.txt', '/a/b/', '/', '', 'x'),
};

const calls = (names: string, args: string) => words(names).map((name) => `${name}(${args})`);

/** `<kind>` stands for an expression of that kind. */
export const FORMS: Partial<Record<Kind, string[]>> = {
  text: [
    ...calls('lower upper title chomp trimspace strrev base64encode urlencode', '<text>'),
    ...calls('md5 sha1 sha256 sha512 base64sha256 base64sha512', '<text>'),
    ...calls('file filebase64 filemd5 filesha1 filesha256 filesha512 filebase64sha256 filebase64sha512', '<path>'),
    ...calls('trim trimprefix trimsuffix coalesce', '<text>, <text>'),
    ...calls('tostring jsonencode yamlencode', '<any>'),
    'substr(<text>, <small>, <small>)',
    'indent(<small>, <text>)',
    'join(<text>, <texts>)',
    'join("-", <texts>, <numbers>)',
    'replace(<text>, <search>, <replacement>)',
    'regex(<pattern>, <text>)',
    'base64decode(<base64>)',
    'textencodebase64(<text>, <encoding>)',
    'textdecodebase64(<base64>, <encoding>)',
    'yamlencode({ a = [<map>, <lines>], b = { c = <list>, d = <lines> } })',
    'basename(<folder>)',
    'format(<format>, <any>)',
    'format(<format>, <number>)',
    'format(<format>, <text>)',
    'format(<format2>, <text>, <number>)',
    'cidrhost(<cidr>, <number>)',
    'cidrnetmask(<cidr>)',
    'cidrsubnet(<cidr>, <small>, <small>)',
    'templatefile(<template>, <map>)',
    'templatefile(<template>, { a = <any> })',
    'templatestring(local.template, <map>)',
    'coalesce(<null>, <text>, <any>)',
    'lookup(<map>, <key>, <text>)',
    'element(<texts>, <small>)',
    'one(<texts>)',
    '"p-${<text>}-${<number>}"',
    '"%{ if <bool> }y%{ else }${<text>}%{ endif }"',
    '"%{ for item in <texts> }${item};%{ endfor }"',
    '<texts>[<small>]',
    'core::lower(<text>)',
  ],
  number: [
    ...calls('abs ceil floor signum', '<number>'),
    ...calls('max min', '<number>, <number>'),
    ...words('+ - * / %').map((operator) => `(<number> ${operator} <number>)`),
    '(-<number>)',
    'ceil(<number> / <small>)',
    'pow(<number>, <small>)',
    'parseint(<digits>, <base>)',
    'sum(<numbers>)',
    'max(<numbers>...)',
    'length(<any>)',
    'length(<text>)',
    'tonumber(<text>)',
    'index(<texts>, <text>)',
    'index(<list>, <any>)',
  ],
  bool: [
    ...calls('startswith endswith strcontains', '<text>, <text>'),
    ...calls('alltrue anytrue', '<bools>'),
    ...words('< <= > >= ==').map((operator) => `(<number> ${operator} <number>)`),
    ...words('> == <=').map((operator) => `(length(<texts>) ${operator} <small>)`),
    '(<bool> && <bool>)',
    '(<bool> || <bool>)',
    '(!<bool>)',
    '(<any> == <any>)',
    '(<text> != <text>)',
    '(<texts> == <texts>)',
    '(<any> == null)',
    'can(<any>)',
    'tobool(<text>)',
    'contains(<texts>, <text>)',
    'contains(<list>, <any>)',
    'fileexists(<path>)',
  ],
  bools: ['[<bool>, <bool>]'],
  numbers: ['[<number>, <number>]', 'range(<small>)', 'range(<small>, <number>)', 'range(<small>, <small>, <number>)'],
  texts: [
    ...calls('compact distinct sort reverse tolist toset', '<texts>'),
    ...calls('concat coalescelist setunion setintersection setsubtract', '<texts>, <texts>'),
    '[<text>]',
    '[<text>, <text>]',
    'split(<text>, <text>)',
    'keys(<map>)',
    'slice(<texts>, <small>, <small>)',
    'regexall(<pattern>, <text>)',
    'formatlist(<format2>, <texts>, <any>)',
    'cidrsubnets(<cidr>, <small>, <small>)',
    'matchkeys(<texts>, <texts>, <list>)',
    '[for item in <texts> : upper(item) if item != <text>]',
  ],
  list: [
    ...calls('flatten distinct reverse tolist toset', '<list>'),
    ...calls('concat coalescelist setunion setproduct', '<list>, <list>'),
    '[<any>, <any>]',
    'flatten([<any>, <texts>])',
    'values(<map>)',
    'chunklist(<list>, <small>)',
    'setproduct(<texts>, <numbers>)',
    'csvdecode(<csv>)',
    '<any>[*]',
    '<list>[*].a',
    '[for key, item in <any> : [key, item]]',
  ],
  map: [
    '{ a = <any>, b = <any> }',
    '{ (<text>) = <any> }',
    'tomap(<map>)',
    'merge(<map>, <map>)',
    'merge(<map>, <null>, <map>)',
    'merge(<list>...)',
    'zipmap(<texts>, <list>)',
    'zipmap([<text>, <key>], [<any>, <any>])',
    'transpose(<map>)',
    'transpose({ a = <texts>, b = <texts> })',
    'jsondecode(<json>)',
    'yamldecode(<yaml>)',
    '{ for key, item in <map> : key => item if item != null }',
    '{ for item in <texts> : item => <number>... }',
    '{ for item in <texts> : item => 1 }',
  ],
};

/**
 * Forms that give whatever kind `<same>` is. A conditional's branches fail only as a missing attribute does, because
 * Terraform takes a type from some other failed branches and we do not (docs/evaluation.md).
 */
export const GENERAL_FORMS = [
  '(<bool> ? try(<same>, null) : try(<same>, null))',
  '(<bool> ? try(<same>, null) : try(<any>, null))',
  '(<bool> ? <null> : try(<same>, null))',
  '(<bool> ? try(<same>, null) : {}.absent)',
  'try(<same>, <same>)',
  'try(<map>.a, <same>)',
  'try(<map>[<key>], <list>[0], <same>)',
  'lookup(<map>, <key>, <same>)',
  'lookup(<map>, <key>)',
  'coalesce(<same>, <same>)',
  'nonsensitive(sensitive(<same>))',
  'merge(<map>, { a = <same> }, <map>).a',
];

export const LOCALS = { template: '"<$${a}>"' };

const COMMON_KINDS: Kind[] = ['text', 'number', 'bool', 'texts', 'numbers', 'list', 'map', 'null'];

export class Generator {
  /** Lets a caller put something else in a literal's place. */
  onLiteral: (text: string, kind: Kind) => string = (text) => text;

  constructor(private state: number) {}

  /** From 0 up to 1. */
  random(): number {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return this.state / 2 ** 32;
  }

  pick<T>(options: readonly T[]): T {
    return options[Math.floor(this.random() * options.length)]!;
  }

  /** Every form once, with new operands on each call. */
  eachForm(depth: number): (() => string)[] {
    const typed = Object.values(FORMS)
      .flat()
      .map((form) => () => this.fill(form, 'text', depth));
    const general = GENERAL_FORMS.flatMap((form) => COMMON_KINDS.map((kind) => () => this.fill(form, kind, depth)));
    return [...typed, ...general];
  }

  private fill(form: string, same: Kind, depth: number): string {
    return form.replace(/<([a-z]\w+)>/g, (_, name: string) => {
      const strays = name === 'any' || this.random() < 0.04;
      return this.expression(strays ? this.pick(COMMON_KINDS) : name === 'same' ? same : (name as Kind), depth);
    });
  }

  private expression(kind: Kind, depth: number): string {
    const forms = FORMS[kind];
    if (depth === 0 || !forms || this.random() < 0.5) return this.onLiteral(this.pick(LITERALS[kind]), kind);
    return this.fill(this.pick(this.random() < 0.2 ? GENERAL_FORMS : forms), kind, depth - 1);
  }
}

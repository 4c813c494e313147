// The expressions that chains are made of. `@x` is the value so far, and `@side` is any text, known or not.

/**
 * What a link may take for granted, which is what keeps every chain valid. A list holds at least one text. A record
 * has the texts `main` and `side`, and `records` is a list of at least one. A `whole` is a resource or one of its
 * blocks, which has a text at `@path`.
 */
export type Shape = 'text' | 'list' | 'record' | 'records' | 'whole';

export type Link = readonly [from: Shape, to: Shape, expression: string];

const links = (from: Shape, to: Shape, ...expressions: string[]) => expressions.map((each): Link => [from, to, each]);

const OF_ANY_SHAPE = [
  'try(@x, null)',
  'try(local.nothing.here, @x)',
  '(can(@x) ? @x : null)',
  '(@x == null ? null : @x)',
  '(@side != "" ? @x : null)',
  '(@side == null ? null : @x)',
  '(local.enabled ? @x : null)',
  '{ held = @x, other = @side }.held',
  'try({ held = @x, other = @side }.held, null)',
  'lookup({ held = @x, other = @side }, "held", null)',
  'merge({ other = @side }, { held = @x }).held',
  '[@side, @x][1]',
  'element([@x, @side], 0)',
  'one([@x])',
  'coalesce(null, @x)',
];

/** Each hands on the main text as it is: the first of a list, or `main` of the first record. */
export const FAITHFUL_LINKS: readonly Link[] = [
  ...(['text', 'list', 'record', 'records', 'whole'] as const).flatMap((shape) => links(shape, shape, ...OF_ANY_SHAPE)),
  ...links('text', 'text', '"${@x}"', 'tostring(@x)', 'format("%s", @x)', 'coalesce(@x, @side)', 'one(toset([@x]))'),
  ...links('text', 'text', '"%{if @side != ""}${@x}%{endif}"', 'sensitive(@x)', 'nonsensitive(sensitive(@x))'),
  ...links('text', 'list', '[@x]', '[@x, @side]', 'tolist([@x, @side])', 'compact([@x, "", @side])', '(@x[*])'),
  ...links('text', 'list', 'concat([@x], [@side])', 'flatten([[@x], [[@side]]])', 'split("|", "${@x}|${@side}")'),
  ...links('text', 'record', '{ main = @x, side = @side }', 'tomap({ main = @x, side = @side })'),
  ...links('text', 'record', 'zipmap(["main", "side"], [@x, @side])', 'merge({ main = @x }, { side = @side })'),
  ...links('text', 'records', '[{ main = @x, side = "one" }, { main = "two", side = @side }]'),

  ...links('list', 'text', '@x[0]', 'element(@x, 0)', 'try(@x[0], "none")', 'one(slice(@x, 0, 1))', 'coalesce(@x...)'),
  ...links(
    'list',
    'list',
    'compact(@x)',
    'distinct(@x)',
    'flatten([@x, [@side]])',
    'concat(@x, [@side])',
    'tolist(@x)',
  ),
  ...links(
    'list',
    'list',
    'formatlist("%s", @x)',
    '[for each in @x : each]',
    '[for each in @x : each if each != "never"]',
  ),
  ...links('list', 'list', 'coalescelist(@x, [@side])', 'jsondecode(jsonencode(@x))', 'reverse(reverse(@x))'),
  ...links('list', 'list', '(length(@x) > 0 ? @x : [])', 'chunklist(@x, 2)[0]', 'sensitive(@x)'),
  ...links('list', 'record', '{ main = @x[0], side = join("-", @x) }'),
  ...links('list', 'records', '[for each in @x : { main = each, side = @side }]'),
  ...links('list', 'records', '[for pair in setproduct(@x, [@side]) : { main = pair[0], side = pair[1] }]'),

  ...links('record', 'text', '@x.main', '@x["main"]', 'try(@x.main, "none")', 'lookup(@x, "main", "none")'),
  ...links('record', 'text', '(can(@x.main) ? @x.main : "none")', 'try(@x.missing, @x.main)'),
  ...links('record', 'list', 'values(@x)', '[for key, each in @x : each]', '[@x.main, @x.side]'),
  ...links('record', 'record', 'merge(@x, { side = @side })', 'merge({ main = "none" }, @x)', 'tomap(@x)'),
  ...links('record', 'record', '{ for key, each in @x : key => each }', 'jsondecode(jsonencode(@x))', 'sensitive(@x)'),
  ...links('record', 'record', '{ for key, each in @x : key => each if each != null }', 'zipmap(keys(@x), values(@x))'),
  ...links('record', 'records', '[@x]', '(@x[*])', '[@x, { main = @side, side = "two" }]'),

  ...links(
    'records',
    'list',
    '(@x[*].main)',
    '[for each in @x : each.main]',
    '[for each in @x : try(each.main, "none")]',
  ),
  ...links('records', 'list', 'flatten([for each in @x : [each.main, each.side]])'),
  ...links('records', 'record', '@x[0]', 'element(@x, 0)', '{ for at, each in @x : "n${at}" => each }["n0"]'),
  ...links('records', 'records', 'flatten([@x])', '[for each in @x : merge(each, { side = @side })]'),

  ...links('whole', 'text', '@x.@path', 'try(@x.@path, "none")', 'lookup(@x, "@path", "none")', 'one(@x[*].@path)'),
  ...links('whole', 'whole', 'merge(@x, { extra = @side })', 'flatten([@x])[0]'),
  ...links('whole', 'list', '[for each in [@x] : each.@path]', '([@x][*].@path)'),
  ...links('whole', 'record', '{ main = @x.@path, side = @side }'),
];

/** These mix the texts, pick another, or keep only something about them. */
export const ALTERING_LINKS: readonly Link[] = [
  ...links('text', 'text', '"a-${@x}"', '"${@x}-${@side}"', 'upper(@x)', 'md5(@x)', 'substr("fixed-${@x}", 0, 5)'),
  ...links('text', 'text', '(@x == null ? "unset" : "set")', '(@x == "" ? "empty" : "full")', 'coalesce(@side, @x)'),
  ...links('text', 'text', '("a-${@x}" == "" ? "empty" : "full")', '(can(upper(@x)) ? "can" : "cannot")'),
  ...links('text', 'text', '(@x == @side ? "same" : "other")', '(@x != "never" ? "both" : "both")', 'jsonencode(@x)'),
  ...links('text', 'text', '(local.enabled || @x == "" ? "on" : "off")', '(local.enabled ? @side : @x)'),
  ...links('text', 'list', '[@side, @x]', 'formatlist("%s-%s", ["a", "b"], @x)'),
  ...links('text', 'record', '{ main = @side, side = @x }'),
  ...links('list', 'text', 'join("-", @x)', '"n${length(@x)}"', 'element(@x, 1)', 'jsonencode(@x)'),
  ...links('list', 'text', '(contains(@x, "one") ? "in" : "out")', '"all%{for each in @x}-${each}%{endfor}"'),
  ...links('list', 'text', '"n${length(toset(@x))}"', '(length(toset(@x)) > 0 ? "some" : "none")'),
  ...links('list', 'list', 'sort(@x)', 'tolist(toset(@x))', 'reverse(@x)', 'concat([@side], @x)'),
  // Without distinct(), Terraform plans a partly unknown set in an order that its own apply then contradicts.
  ...links('list', 'list', 'distinct([for each in toset(@x) : each])', 'keys({ for each in @x : each => true... })'),
  ...links('list', 'list', 'tolist(setunion(@x, [@side]))', 'formatlist("a-%s", @x)', 'flatten(setproduct(["a"], @x))'),
  ...links('record', 'text', '@x.side', 'try(@x.side, "none")', 'lookup(@x, "missing", "none")', 'jsonencode(@x)'),
  ...links('record', 'text', 'try(@x.missing, "none")'),
  ...links('record', 'list', 'keys(@x)'),
  ...links('record', 'record', 'merge(@x, { main = @side })'),
  ...links('records', 'list', '(@x[*].side)'),
  ...links('records', 'record', 'merge(@x...)', 'element(@x, 1)'),
  ...links('whole', 'text', '(@x == null ? "unset" : "set")', '(can(@x.@path) ? "can" : "cannot")'),
];

/** The declarations that links refer to. */
export const LINK_LOCALS = { 'local.enabled': 'true', 'local.nothing': '{}' };

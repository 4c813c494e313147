// Each case starts and ends as `terraform fmt` leaves text; test/terraform/fmt.test.ts holds them to that.
import { blockText } from '../../server/src/rewrite/hcl-text';
import { Rewrite, type EntryContainer } from '../../server/src/rewrite/rewrite';
import { entryNamed } from '../../server/src/syntax/key-paths';
import type { Block, ObjectConstructor, SourceFile, Tuple } from '../../server/src/syntax/tree';

export interface RewriteCase {
  before: string;
  edit: (rewrite: Rewrite, file: SourceFile, block: Block) => Rewrite;
  after: string;
}

const entry = (container: EntryContainer, name: string) => entryNamed(container, name)!;
const objectIn = (block: Block, name = 'o') => entry(block, name).value as ObjectConstructor;
const tupleIn = (block: Block, name = 't') => entry(block, name).value as Tuple;
const inner = (block: Block) => block.body.blocks[0]!;
const LONG = 'n'.repeat(88);

export const REWRITES: Record<string, RewriteCase> = {
  'a longer name moves its whole run, comments included, and no other run': {
    before: 'r {\n  a  = 1   # one\n  bb = 222 # two\n\n  c = 3\n}\n',
    edit: (r, file, block) => r.rename(file, entry(block, 'a'), 'longer'),
    after: 'r {\n  longer = 1   # one\n  bb     = 222 # two\n\n  c = 3\n}\n',
  },
  'a longer value moves the comments': {
    before: 'r {\n  a = 1 # one\n  b = 2 # two\n}\n',
    edit: (r, file, block) => r.set(file, block, 'a', '"é🙂"'),
    after: 'r {\n  a = "é🙂" # one\n  b = 2    # two\n}\n',
  },
  'removing the longest name closes its run up': {
    before: 'r {\n  a      = 1\n  longer = 2\n  bb     = 3\n}\n',
    edit: (r, file, block) => r.remove(file, block, entry(block, 'longer')),
    after: 'r {\n  a  = 1\n  bb = 3\n}\n',
  },
  'removing what parted two runs joins them': {
    before: 'r {\n  a = 1\n  b {}\n  ccc = 3\n}\n',
    edit: (r, file, block) => r.remove(file, block, inner(block)),
    after: 'r {\n  a   = 1\n  ccc = 3\n}\n',
  },
  'a value of several lines parts a run, but a heredoc does not': {
    before: 'r {\n  a = <<-E\n  x  =  {\n  E\n  o = {\n    k = 1\n  }\n  c = 1\n}\n',
    edit: (r, file, block) => r.add(file, block, 'long', '1', ['a']),
    after: 'r {\n  a    = <<-E\n  x  =  {\n  E\n  long = 1\n  o = {\n    k = 1\n  }\n  c = 1\n}\n',
  },
  'signs and brackets in strings and comments count for nothing': {
    before: 'r {\n  a = "{ # ${f("=", "}")} $${" # ( =\n  b = 1 == 2                   # x\n}\n',
    edit: (r, file, block) => r.rename(file, entry(block, 'b'), 'bb'),
    after: 'r {\n  a  = "{ # ${f("=", "}")} $${" # ( =\n  bb = 1 == 2                   # x\n}\n',
  },
  'an attribute takes the place of one that goes': {
    before: 'r {\n  a = 1\n  b = 2\n\n  c {}\n}\n',
    edit: (r, file, block) => r.remove(file, block, entry(block, 'b')).add(file, block, 'dd', '4'),
    after: 'r {\n  a  = 1\n  dd = 4\n\n  c {}\n}\n',
  },
  'a removed block takes one blank line along': {
    before: 'r {\n  a = 1\n\n  b {\n    c = 1\n  }\n\n  d = 1\n}\n',
    edit: (r, file, block) => r.remove(file, block, inner(block)),
    after: 'r {\n  a = 1\n\n  d = 1\n}\n',
  },
  'a removed block takes its comments along': {
    before: 'r {\n  a = 1\n\n  # above\n  b { # beside\n    # c = 1\n  }\n}\n',
    edit: (r, file, block) => r.remove(file, block, inner(block)),
    after: 'r {\n  a = 1\n}\n',
  },
  'a removed block takes its suppressions along': {
    before: 'r {\n  # steadyplan:ignore x\n  b {\n    c = 1 # steadyplan:ignore y\n  }\n  d = 1\n}\n',
    edit: (r, file, block) => r.remove(file, block, inner(block)),
    after: 'r {\n  d = 1\n}\n',
  },
  'a removed item takes its suppression along, and leaves other comments': {
    before: 'r {\n  t = [\n    # Ours\n    # steadyplan:ignore x\n    a,\n    b,\n  ]\n}\n',
    edit: (r, file, block) => r.remove(file, tupleIn(block), tupleIn(block).items[0]!),
    after: 'r {\n  t = [\n    # Ours\n    b,\n  ]\n}\n',
  },
  'the first and the last block of a file go without leaving blank lines': {
    before: 'a {}\n\nb {}\n\nc {}\n',
    edit: (r, file, block) => r.remove(file, file, block).remove(file, file, file.body.blocks[2]!),
    after: 'b {}\n',
  },
  'blocks are added to a body and to a file': {
    before: 'r {\n  a = 1\n}\n',
    edit: (r, file, block) => r.addBlock(file, block, blockText('b', ['c = 1', 'dd = 2'])).addBlock(file, file, 's {}'),
    after: 'r {\n  a = 1\n\n  b {\n    c  = 1\n    dd = 2\n  }\n}\n\ns {}\n',
  },
  'a block is replaced': {
    before: 'r {\n  b {}\n}\n',
    edit: (r, file, block) => r.replaceBlock(file, inner(block), blockText('c', ['d = 1'])),
    after: 'r {\n  c {\n    d = 1\n  }\n}\n',
  },
  'an empty block opens up once for two additions': {
    before: 'r {\n  b {}\n}\n',
    edit: (r, file, block) => r.add(file, inner(block), 'c', '1').add(file, inner(block), 'dd', '2'),
    after: 'r {\n  b {\n    c  = 1\n    dd = 2\n  }\n}\n',
  },
  'a one-line block opens up while its value changes': {
    before: 'r {\n  b { t = [x] } # note\n}\n',
    edit: (r, file, block) => r.addToTuple(file, tupleIn(inner(block)), 'y').add(file, inner(block), 'dd', '2'),
    after: 'r {\n  b {\n    t  = [x, y]\n    dd = 2\n  } # note\n}\n',
  },
  'a one-line object loses its last item and gains another': {
    before: 'r {\n  o = { a = 1, b = 2 }\n}\n',
    edit: (r, file, b) => r.remove(file, objectIn(b), entry(objectIn(b), 'b')).add(file, objectIn(b), 'c d', '3'),
    after: 'r {\n  o = { a = 1, "c d" = 3 }\n}\n',
  },
  'a one-line object loses its first item': {
    before: 'r {\n  o = { a = 1, b = 2 }\n}\n',
    edit: (r, file, b) => r.remove(file, objectIn(b), entry(objectIn(b), 'a')),
    after: 'r {\n  o = { b = 2 }\n}\n',
  },
  'an object loses its only item': {
    before: 'r {\n  a = 1\n  o = {\n    a = 1\n  }\n}\n',
    edit: (r, file, b) => r.remove(file, objectIn(b), entry(objectIn(b), 'a')),
    after: 'r {\n  a = 1\n  o = {}\n}\n',
  },
  'an empty object gains two items': {
    before: 'r {\n  o = {}\n}\n',
    edit: (r, file, b) => r.set(file, objectIn(b), 'a', '1').set(file, objectIn(b), 'b', '2'),
    after: 'r {\n  o = { a = 1, b = 2 }\n}\n',
  },
  'an object keeps its habit of commas': {
    before: 'r {\n  o = {\n    a = 1,\n  }\n}\n',
    edit: (r, file, b) => r.set(file, objectIn(b), 'bb', '2'),
    after: 'r {\n  o = {\n    a  = 1,\n    bb = 2,\n  }\n}\n',
  },
  'a tuple of several lines gains the comma it needs': {
    before: 'r {\n  t = [\n    a,  # one\n    bbb # two\n  ]\n}\n',
    edit: (r, file, b) => r.addToTuple(file, tupleIn(b), 'c'),
    after: 'r {\n  t = [\n    a,   # one\n    bbb, # two\n    c,\n  ]\n}\n',
  },
  'a tuple whose last item ends in a heredoc gains a comma on a line of its own': {
    before: 'r {\n  t = [\n    c ? "a" : <<E\nx\nE\n  ]\n}\n',
    edit: (r, file, b) => r.addToTuple(file, tupleIn(b), 'd'),
    after: 'r {\n  t = [\n    c ? "a" : <<E\nx\nE\n    ,\n    d,\n  ]\n}\n',
  },
  'a block becomes dynamic, and its heredoc stays as it is': {
    before: 'r {\n  b { # why\n    # key\n    k = <<E\n x\nE\n\n    l = [\n      1,\n    ]\n  }\n}\n',
    edit: (r, file, b) => r.makeDynamic(file, inner(b), '[1]'),
    after:
      'r {\n  dynamic "b" { # why\n    for_each = [1]\n    content {\n      # key\n      k = <<E\n x\nE\n\n      l = [\n        1,\n      ]\n    }\n  }\n}\n',
  },
  'a one-line block becomes dynamic': {
    before: 'r {\n  b { k = 1 }\n}\n',
    edit: (r, file, b) => r.makeDynamic(file, inner(b), '[1]'),
    after: 'r {\n  dynamic "b" {\n    for_each = [1]\n    content {\n      k = 1\n    }\n  }\n}\n',
  },
  'a comment between two lines parts their run': {
    before: 'r {\n  a      = 1\n  longer = 2\n}\n',
    edit: (r, file, b) => r.commentAbove(file, entry(b, 'longer').value.start, 'two\nlines'),
    after: 'r {\n  a = 1\n  # two lines\n  longer = 2\n}\n',
  },
  'comments are removed, alone or after code': {
    before: 'r {\n  a = 1 # x\n  # y\n  bb = 2\n}\n',
    edit: (r, file) => r.replaceComment(file, file.comments[0]!).replaceComment(file, file.comments[1]!),
    after: 'r {\n  a  = 1\n  bb = 2\n}\n',
  },
  'a replaced expression leaves its comments': {
    before: 'r {\n  t = [\n    1, # one\n  ]\n}\n',
    edit: (r, file, b) => r.set(file, b, 't', 'x ? 1 : 2'),
    after: 'r {\n  # one\n  t = x ? 1 : 2\n}\n',
  },
  'a conditional that an edit makes too long is broken up, and one that fits is not': {
    before: 'r {\n  a  = x ? 1 : 2\n  bb = y ? 1 : 2\n}\n',
    edit: (r, file, b) => {
      const [long, short] = [entry(b, 'a').value, entry(b, 'bb').value];
      r.surround(file, long, `${LONG} && `, '').wrap(file, long);
      return r.surround(file, short, 'z && ', '').wrap(file, short);
    },
    after: `r {\n  a = (\n    ${LONG} && x\n    ? 1\n    : 2\n  )\n  bb = z && y ? 1 : 2\n}\n`,
  },
  'so is a filtered list': {
    before: 'r {\n  t = x\n}\n',
    edit: (r, file, b) =>
      r.surround(file, entry(b, 't').value, '[for i in ', ` : i if ${LONG}]`).wrap(file, entry(b, 't').value),
    after: `r {\n  t = [\n    for i in x : i\n    if ${LONG}\n  ]\n}\n`,
  },
  'a long line stays whole if it is not edited, or holds a comment': {
    before: `r {\n  a = ${LONG} ? 111 : 222\n  b = ${LONG} ? /* c */ 1 : 2\n}\n`,
    edit: (r, file, b) =>
      r.wrap(file, entry(b, 'a').value).surround(file, entry(b, 'b').value, '!', '').wrap(file, entry(b, 'b').value),
    after: `r {\n  a = ${LONG} ? 111 : 222\n  b = !${LONG} ? /* c */ 1 : 2\n}\n`,
  },
  'a compound expression is parenthesised only beside an operator': {
    before: 'r {\n  a = x == y\n  t = [x]\n}\n',
    edit: (r, file, b) => {
      const { value } = entry(b, 'a');
      if (value.kind === 'binary')
        r.replaceExpression(file, value.left, 'f("a b")').replaceExpression(file, value.right, 'p || q');
      return r.replaceExpression(file, tupleIn(b).items[0]!, 'p || q');
    },
    after: 'r {\n  a = f("a b") == (p || q)\n  t = [p || q]\n}\n',
  },
};

import { expect, test } from 'vitest';
import { parseExpression, parseFile } from '../../server/src/syntax/parse';
import { traversalsIn } from '../../server/src/syntax/references';
import { attributeNamed, blocksOfType, nodesAt } from '../../server/src/syntax/walk';

const namesIn = (node) => traversalsIn(node).map(({ names }) => names.join('.'));

test.each([
  ['var.a.b + local.c', ['var.a.b', 'local.c']],
  ['aws_subnet.s[count.index].id', ['aws_subnet.s', 'count.index']],
  ['aws_subnet.s[*].id', ['aws_subnet.s']],
  ['module.a[0].b.c', ['module.a.b.c']],
  ['module.a[var.k].b', ['module.a', 'var.k']],
  ['f(a.b).c', ['a.b']],
  ['{ a = b, (c) = 1 }', ['b', 'c']],
  ['[for k, v in v.all : k.a + v + w if v]', ['v.all', 'w']],
  ['"%{ for v in vs }${v}%{ endfor }${v}"', ['vs', 'v']],
])('%s refers to %j', (source, names) => expect(namesIn(parseExpression(source).expression)).toEqual(names));

test("a dynamic block's iterator is bound everywhere but in its for_each", () => {
  const { blocks } = parseFile(
    '/main.tf',
    `dynamic "a" {
      for_each = a.all
      content {
        x = a.value
        dynamic "b" {
          for_each = a.value.bs
          iterator = it
          content { y = [it.key, b.key] }
        }
      }
    }`,
  ).body;
  expect(namesIn(blocks[0])).toEqual(['a.all', 'b.key']);
});

test('nodes are found by offset, outermost first', () => {
  const text = 'b {\n  a = f(1, x.y)\n}\n\n';
  const kindsAt = (offset) => nodesAt(parseFile('/main.tf', text).body, offset).map(({ kind }) => kind);
  expect(kindsAt(text.indexOf('x'))).toEqual(['block', 'attribute', 'call', 'member', 'identifier']);
  expect(kindsAt(text.indexOf(')'))).toEqual(['block', 'attribute', 'call', 'member']);
  expect(kindsAt(text.length)).toEqual([]);
});

test('attributes and blocks are found by name', () => {
  const { body } = parseFile('/main.tf', 'a = 1\nb {}\nc {}\nb {}\n');
  expect(attributeNamed(body, 'a').value).toMatchObject({ value: 1 });
  expect([attributeNamed(body, 'b'), blocksOfType(body, 'b').length]).toEqual([undefined, 2]);
});

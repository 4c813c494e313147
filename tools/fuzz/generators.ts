// Random HCL. It is mostly valid, and leans on the places where a parser is likely to be wrong.
import fc from 'fast-check';

type Source = fc.Arbitrary<string>;

function join(...parts: (string | Source)[]): Source {
  return fc
    .tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part)))
    .map((all) => all.join(''));
}

function list(item: Source, separator: string, maxLength = 3): Source {
  return fc.array(item, { maxLength }).map((items) => items.join(separator));
}

function optional(...parts: (string | Source)[]): Source {
  return fc.oneof(fc.constant(''), join(...parts));
}

const name = fc.constantFrom('a', 'b', 'var', 'x-1', '_y', 'größe', '名前', 'in', 'if', 'e1', 'true', 'null');
const number = fc.constantFrom('0', '1', '42', '007', '1.5', '1e3', '2E-2', '1.e2', '12345678901234567890.5');
const operator = fc.constantFrom('||', '&&', '==', '!=', '<', '<=', '>', '>=', '+', '-', '*', '/', '%');
const space = fc.constantFrom(' ', ' ', '\t', ' /* c */ ');
const gap = fc.constantFrom('', ' ', '\n', '\r\n', ' # c\n', ' // c\r\n', '/*\n*/');
const lineEnd = fc.constantFrom('\n', '\n', '\r\n', ' # c\n', '\n\n');
const strip = fc.constantFrom('', '', '~');
const TEXT = ['a', ' ', '  ', '\t', '$ ', '% ', '$${', '%%{', '$$${', '}', '#', '😀', 'e\u0301', '\u00a0'];
const quotedText = fc.constantFrom(...TEXT, '\\n', '\\"', '\\\\', '\\u00e9', '\\U0001F600');
const heredocText = fc.constantFrom(...TEXT, '\n', '\n  ', '\n    ', '\r\n  ', '"', '\\', 'EOTX');

function template(text: Source, inner: Source): Source {
  const sequence = (sign: string, ...parts: (string | Source)[]): Source =>
    join(sign, '{', strip, ...parts, strip, '}');
  const simple = fc.oneof({ arbitrary: text, weight: 3 }, { arbitrary: sequence('$', inner), weight: 1 });
  const branch = list(simple, '');
  const directive = fc.oneof(
    join(sequence('%', 'if ', inner), branch, optional(sequence('%', ' else '), branch), sequence('%', 'endif')),
    join(sequence('%', 'for ', optional('k, '), 'v in ', inner), branch, sequence('%', 'endfor')),
  );
  return list(fc.oneof({ arbitrary: simple, weight: 6 }, { arbitrary: directive, weight: 1 }), '', 6);
}

function heredoc(inner: Source): Source {
  return join(
    '<<',
    optional('-'),
    'EOT\n',
    optional('  '),
    template(heredocText, inner),
    '\n',
    optional('  '),
    'EOT\n',
  );
}

const { expression } = fc.letrec<{ expression: string }>((tie) => {
  const inner = tie('expression');
  const step = fc.oneof(join('.', name), join('[', inner, ']'), fc.constantFrom('[*]', '.*.a', '.0.a'));
  const loop = join(gap, 'for ', optional('k, '), 'v in ', inner, ' :', gap);
  const filter = optional(' if ', inner);
  const item = join(fc.oneof(name, inner), fc.constantFrom(' = ', ' : '), inner);
  return {
    expression: fc.oneof(
      { maxDepth: 4, depthSize: 'medium' },
      fc.oneof(name, number, join('"', list(quotedText, ''), '"')),
      join(inner, space, operator, space, inner),
      join(fc.constantFrom('!', '-'), inner),
      join(inner, ' ? ', inner, ' : ', inner),
      join('(', gap, inner, gap, ')'),
      join(fc.oneof(name, join('(', inner, ')')), list(step, '', 4)),
      join(optional('provider::p::'), 'f(', gap, list(inner, ',\n'), fc.constantFrom('', '', ' ...', ','), ')'),
      join('[', gap, list(inner, ', '), gap, ']'),
      join('{', gap, fc.oneof(list(item, ', '), list(item, '\n')), gap, '}'),
      join('[', loop, inner, filter, gap, ']'),
      join('{', loop, inner, ' => ', inner, optional(' ...'), filter, gap, '}'),
      join('"', template(quotedText, inner), '"'),
      join('(', heredoc(inner), ')'),
    ),
  };
});

const { body } = fc.letrec<{ body: string }>((tie) => {
  const value = fc.oneof({ arbitrary: expression, weight: 5 }, { arbitrary: heredoc(expression), weight: 1 });
  const labels = list(fc.constantFrom(' x', ' "y z"', ' "\\u00e9"'), '', 2);
  const item = fc.oneof(
    { maxDepth: 2 },
    { arbitrary: join(space, '=', space, value), weight: 4 },
    { arbitrary: join(labels, ' {', lineEnd, tie('body'), '}'), weight: 2 },
    { arbitrary: join(labels, ' {', optional(' a = ', expression), ' }'), weight: 1 },
  );
  const items = fc.array(join(item, lineEnd), { minLength: 1, maxLength: 3 });
  return { body: items.map((all) => all.map((rest, index) => `item${index}${rest}`).join('')) };
});

/** Short texts are the majority: they are quick to check, and one mistake in them hides no other. */
export const generatedFile: Source = fc.oneof(
  body,
  { arbitrary: join('a = ', expression, '\n'), weight: 3 },
  join('a = ', heredoc(name)),
  join('a = "', template(quotedText, name), '"\n'),
);

const fragment = fc.constantFrom(
  ...'{}[]()"\'\\$%~=:,.*?!<-+#/;&| \t\n\re0',
  ...['', '', '${', '%{', '~}', '/*', '*/', '=>', '...', '::', '<<EOT\n', '\nEOT\n', 'for ', ' in ', ' if ', '\r\n'],
  ...['%{else}', '%{endif}', '%{endfor}', '\\u', 'item0', '😀', '\0', '\uFEFF', '\u2028', '\u0085'],
);

/** Makes one to three small edits. */
export function mutated(source: Source): Source {
  const edit = fc.tuple(fc.noBias(fc.nat()), fc.nat(2), fragment);
  return fc.tuple(source, fc.array(edit, { minLength: 1, maxLength: 3 })).map(([text, edits]) => {
    const characters = [...text];
    for (const [at, length, inserted] of edits) characters.splice(at % (characters.length + 1), length, inserted);
    return characters.join('');
  });
}

/** Text with no structure: any UTF-16 units, or a heap of HCL's punctuation. */
export const noise: Source = fc.oneof(
  fc.array(fc.nat(0xffff)).map((units) => String.fromCharCode(...units)),
  fc.uint8Array({ maxLength: 200 }).map((bytes) => Buffer.from(bytes).toString('utf8')),
  fc
    .array(fc.oneof(fragment, name, fc.constantFrom('\n', ' = ', 'locals {\n')), { size: 'large' })
    .map((all) => all.join('')),
);

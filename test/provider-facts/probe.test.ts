import { expect, test } from 'vitest';
import { probe } from '../../tools/provider-facts/probe';
import { ProviderCrash } from '../../tools/provider-facts/provider-client';
import { argumentsOf, blockFromWire, type WireBlock } from '../../tools/provider-facts/schema';
import { holdsUnknown, type Fields } from '../../tools/provider-facts/values';
import { attribute, block, changed, fakeResource, type Behaviour } from './fake-resource';

async function effectsOf(behaviour: Behaviour) {
  const { rows } = await probe(fakeResource(behaviour));
  return Object.fromEntries(Object.entries(rows).map(([path, [effect]]) => [path, effect]));
}

test('tells replacing arguments from the rest, and records their shape and default', async () => {
  const { rows } = await probe(
    fakeResource({
      attributes: [
        attribute('id', 'string', 'computed'),
        attribute('name', 'string', 'required'),
        attribute('zones', ['set', 'string'], 'computed'),
        attribute('port', 'number'),
        attribute('secret_wo', 'string', 'writeOnly'),
      ],
      blocks: [block('timeouts', { attributes: [attribute('create')] })],
      plans: (proposed) => ({ ...proposed, port: proposed.port ?? 443 }),
      replaces: () => [['name'], ['zones'], ['id']],
    }),
  );
  expect(rows).toEqual({
    name: ['replace', 'string', 'required'],
    port: ['update', 'number', 'optional', 443],
    secret_wo: ['unknown', 'string', 'optional'],
    zones: ['replace', 'set(string)', 'optional+computed'],
  });
});

test.each<[string, (prior: Fields, planned: Fields) => boolean]>([
  ['the direction', (prior, planned) => Number(planned.size) < Number(prior.size)],
  ['removal', (_prior, planned) => planned.size === null],
  ['another argument', (_prior, planned) => planned.strict === true],
])('a replacement that depends on %s is a "may"', async (_title, applies) => {
  const attributes = [attribute('size', 'number'), attribute('strict', 'bool')];
  const replaces = (prior: Fields, planned: Fields) => (applies(prior, planned) ? [['size']] : []);
  expect(await effectsOf({ attributes, replaces })).toEqual({ size: 'may-replace', strict: 'update' });
});

test.each([
  (got: unknown) => `expected tier to be one of ["basic" "plus" "top gear"], got ${got}`,
  (got: unknown) => `Path: tier\nGiven Value: ${got}\nValid Values: [basic plus top]`,
])('learns an enumeration from a validation error, and tries its last value too', async (complaint) => {
  const effects = await effectsOf({
    attributes: [attribute('tier', 'string', 'required'), attribute('type')],
    // The path is wrong, as the older SDK's can be.
    validates: ({ tier }) => [{ text: complaint(tier), argument: 'type' }],
    replaces: (prior) => (String(prior.tier).startsWith('top') ? [['tier']] : []),
  });
  expect(effects).toEqual({ tier: 'may-replace', type: 'update' });
});

test('parts arguments that the provider refuses together', async () => {
  const effects = await effectsOf({
    attributes: ['a', 'b', 'c', 'd'].map((name) => attribute(name)),
    refuses: ({ a, d }) => a !== null && d !== null && 'a conflicts with d',
    replaces: () => [['d']],
  });
  expect(effects).toEqual({ a: 'update', b: 'update', c: 'update', d: 'replace' });
});

test('finds the setting that a type needs, and the one that an argument needs', async () => {
  const effects = await effectsOf({
    attributes: [attribute('engine'), attribute('extra'), attribute('mode')],
    refuses: ({ engine }) => engine === null && 'engine is needed',
    plans: (proposed, prior) => (proposed.mode === '2' && prior.mode === '2' ? proposed : { ...proposed, extra: null }),
  });
  expect(effects).toEqual({ engine: 'update', extra: 'update', mode: 'update' });
});

test('a crash, a refusal or a question to AWS costs only its own argument', async () => {
  const effects = await effectsOf({
    attributes: ['asks', 'crashes', 'name', 'refused'].map((name) => attribute(name)),
    asksAws: (prior, planned) => changed('asks', prior, planned),
    refuses: ({ refused }) => refused !== null && 'no',
    replaces: (prior, planned) => {
      if (planned.crashes !== null) throw new ProviderCrash('panic');
      return [['name']];
    },
  });
  expect(effects).toEqual({ asks: 'unknown', crashes: 'unknown', name: 'replace', refused: 'unknown' });
});

test('gives up a type that always crashes', async () => {
  const replaces = () => {
    throw new ProviderCrash('panic');
  };
  const attributes = Array.from({ length: 50 }, (_, index) => attribute(`a${index}`));
  const { rows, crashes } = await probe(fakeResource({ attributes, replaces }));
  expect(new Set(Object.values(rows).map(([effect]) => effect))).toEqual(new Set(['unknown']));
  expect(crashes).toBe(20);
});

test('judges a block by adding and removing it, and what it holds one by one', async () => {
  const inside = { attributes: [attribute('key'), attribute('label')] };
  const count = (fields: Fields, name: string) => (fields[name] as unknown[]).length;
  const effects = await effectsOf({
    blocks: [block('fixed', inside, { minItems: 1 }), block('once', inside), block('whole', inside)],
    replaces: (prior, planned) => [
      ['fixed', 0, 'key'],
      ['whole'],
      ...(count(planned, 'once') < count(prior, 'once') ? [['once']] : []),
    ],
  });
  expect(effects).toEqual({
    fixed: 'may-replace',
    'fixed.key': 'replace',
    'fixed.label': 'update',
    once: 'may-replace',
    'once.key': 'update',
    'once.label': 'update',
    whole: 'replace',
    'whole.key': 'replace',
    'whole.label': 'replace',
  });
});

test('bounds the depth of a schema, and keeps only the top of a huge one', () => {
  const nested = (depth: number, width: number): WireBlock => ({
    attributes: [],
    blocks: Array.from({ length: depth > 0 ? width : 0 }, (_, index) => block(`b${index}`, nested(depth - 1, width))),
  });
  expect(argumentsOf(blockFromWire(nested(30, 1)))).toHaveLength(5);
  expect(argumentsOf(blockFromWire(nested(3, 8)))).toHaveLength(8 + 64);
  expect(argumentsOf(blockFromWire(nested(4, 8)))).toHaveLength(8);
});

test('in a set, a replacement that only an unknown value brings about is a "may"', async () => {
  const disks = (fields: Fields) => fields.disk as Fields[];
  const effects = await effectsOf({
    blocks: [block('disk', { attributes: [attribute('tags')] }, { nesting: 3, maxItems: 0 })],
    plans: (proposed, prior) =>
      disks(proposed).length === disks(prior).length && !holdsUnknown(proposed) ? prior : proposed,
    replaces: () => [['disk']],
  });
  expect(effects).toEqual({ disk: 'replace', 'disk.tags': 'may-replace' });
});

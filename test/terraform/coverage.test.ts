// Whatever Steadyplan claims about a plan needs a proof. A new rule, fix or hover sentence fails here until it has one.
import { expect, test } from 'vitest';
import { EDIT_NOT_COMPARED, RULE_LIST, UNUSED_SUPPRESSION } from '../../server/src/analysis/rule-list';
import { PLANNED_FIXES } from '../../server/src/rewrite/kinds';
import { NODE_GROUP_ARGUMENTS } from '../../server/src/providers/eks-node-group';
import { PROOFS } from './proofs';

const claims = Object.values(PROOFS).flatMap((proofs) => proofs.flatMap(({ covers }) => covers));

/** Sentences of the hover that are about AWS or about people, and that no plan can show. */
const BEYOND_A_PLAN = [
  'You then supply the bootstrap user data yourself.',
  'When true, a later roll goes ahead even where a pod disruption budget keeps a node from draining.',
  "List the cluster's security group too, as EKS no longer adds it.",
  'That is one more group to run.',
  'It exists from provider 6.0.',
];

const sentences = [...NODE_GROUP_ARGUMENTS].flatMap(([argument, { note, trap, wayAround }]) =>
  [note, trap, wayAround].flatMap((text) => text?.split(/(?<=\.) (?=[A-Z])/) ?? []).map((text) => ({ argument, text })),
);
const quotes = claims.flatMap((claim) =>
  claim.kind === 'advice' ? claim.arguments.map((argument) => ({ argument, quote: claim.quote })) : [],
);
const isQuoted = (sentence: (typeof sentences)[number], { argument, quote }: (typeof quotes)[number]) =>
  sentence.argument === argument && sentence.text.includes(quote);

test.each(['fault', 'near-miss'])('every rule has a proven %s', (kind) => {
  const proven = claims.flatMap((claim) => (claim.kind === kind && 'rule' in claim ? [claim.rule] : []));
  // These two claim nothing about a plan.
  const rules = RULE_LIST.map(({ id }) => id).filter((id) => id !== UNUSED_SUPPRESSION && id !== EDIT_NOT_COMPARED);
  expect(new Set(proven)).toEqual(new Set(rules));
});

test('every kind of fix that affects a plan is proven', () => {
  const proven = claims.flatMap((claim) => (claim.kind === 'fix' ? [claim.id] : []));
  expect(new Set(proven)).toEqual(new Set(PLANNED_FIXES));
});

test("every argument's effect is proven", () => {
  const proven = claims.flatMap((claim) => (claim.kind === 'effect' ? [claim.argument] : []));
  expect(new Set(proven)).toEqual(new Set(NODE_GROUP_ARGUMENTS.keys()));
});

test("every sentence of the hover's advice is proven", () => {
  const unproven = sentences.filter((sentence) => !quotes.some((quote) => isQuoted(sentence, quote)));
  expect(new Set(unproven.map(({ text }) => text))).toEqual(new Set(BEYOND_A_PLAN));
});

test('no proof quotes words that the hover no longer has', () => {
  expect(quotes.filter((quote) => !sentences.some((sentence) => isQuoted(sentence, quote)))).toEqual([]);
});

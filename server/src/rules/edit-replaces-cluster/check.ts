import { declarationOf } from '../../instances/places';
import { asWritten } from '../../plan/prior-state';
import { effectOf } from '../../plan/verdict';
import { isCluster } from '../../pools/cluster/change';
import type { Comparison, PlannedChange } from '../../pools/comparison';
import { failureOf, sentenceOn } from '../../pools/failure';
import { offered } from '../../rewrite/fix';
import { destructionOf } from '../common/edits/loss';
import { movedFix, type Renaming } from '../common/edits/moved-fix';
import { occurrencesOf, type EditDetail, type Wording } from '../common/edits/occurrences';
import { restoreFix } from '../common/edits/restore';
import { leftRunning } from '../common/wording';
import type { Occurrence, Rule } from '../rule';
import { keepClusterFix, renamingOf } from './fixes';

type Detail = { readonly edit: EditDetail } | { readonly renaming: Renaming | undefined };

const LOSS = 'Everything that Kubernetes stores goes with the old cluster.';

const REPLACED: Wording = {
  effect: 'replace',
  severity: (certain) => (certain ? 'error' : 'warning'),
  naming: ({ names, plural }) => `the ${plural ? 'clusters' : 'cluster'} ${names}`,
  aftermath: (change) =>
    failureSentence(change) ??
    leftRunning(change, 'cluster')?.concat(' The new one is empty.') ??
    `${change.createsFirst ? 'The new one is created first, and is empty' : 'It is destroyed first'}. ${LOSS}`,
};
const DESTROYED: Wording = { ...REPLACED, effect: 'destroy', aftermath: (change) => failureSentence(change) ?? LOSS };

export const editReplacesCluster: Rule<Detail> = {
  id: 'edit-replaces-cluster',
  summary: 'Against the baseline, an EKS cluster is replaced or destroyed.',
  reports: { of: 'cluster', effects: [REPLACED.effect, DESTROYED.effect] },
  severityOf: REPLACED.severity,
  formerly: 'edit-replaces-resource',

  *check({ comparison }) {
    if (!comparison) return;
    for (const change of comparison.changes.filter(isCluster)) {
      if (effectOf(change.verdict) === 'destroy') yield destruction(comparison, change);
      else if (change.after) yield* replacement(comparison, change);
    }
  },

  fixesAreManual: true,
  fixes(occurrences, context) {
    const [first] = occurrences.map(({ detail }) => detail);
    const edits = occurrences.flatMap(({ detail }) => ('edit' in detail ? detail.edit : []));
    if (first && 'edit' in first) return offered(keepClusterFix(edits, context), restoreFix(first.edit));
    const renamings = occurrences.flatMap(({ detail }) => ('renaming' in detail ? (detail.renaming ?? []) : []));
    return renamings.length > 0 ? offered(movedFix(renamings, context)) : [];
  },
};

function failureSentence(change: PlannedChange): string | undefined {
  const failure = failureOf(change);
  return failure && sentenceOn(failure);
}

function* replacement(comparison: Comparison, change: PlannedChange): Generator<Occurrence<Detail>> {
  for (const found of occurrencesOf(comparison, change, REPLACED)) yield { ...found, detail: { edit: found.detail } };
}

function destruction(comparison: Comparison, change: PlannedChange): Occurrence<Detail> | undefined {
  const { before: stored, after } = change;
  if (!stored) return undefined;
  const before = asWritten(stored);
  const renaming = before && !after ? renamingOf(comparison, change, before) : undefined;
  const successor = renaming && { address: renaming.after.address, at: declarationOf(renaming.after) };
  return { ...destructionOf(change, { stored, thing: 'cluster', successor }, DESTROYED), detail: { renaming } };
}

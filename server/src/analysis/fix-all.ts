import type { FileSource } from '../files/file-source';
import { MemoryFiles } from '../files/memory-files';
import type { Steps } from '../memo/steps';
import type { Objection } from '../pools/objections';
import { blocksTouchedBy, editedTexts } from '../rewrite/apply';
import type { Edit, Fix } from '../rewrite/fix';
import { mergeReports } from './findings';
import { halvesOf } from './fix-batches';
import type { Finding } from './results';
import type { Analysis, BulkFix, BulkFixOptions } from './service';

/** Fixes in one block wait for separate rounds, and one fix can make way for another. */
const MAX_ROUNDS = 20;

/** An analysis, as a bulk fix uses it. */
export interface Workbench extends Pick<Analysis, 'prepare' | 'report' | 'invalidate' | 'findFixes'> {
  objectionTo(fixes: readonly Fix[]): Steps<Objection | undefined>;
  /** The same analysis over other files. */
  copyOver(files: FileSource): Workbench;
}

/** The first round only reads, and most bulk fixes end there. Later ones work on a copy of the analysis. */
export function* fixAll(files: FileSource, original: Workbench, options: BulkFixOptions): Steps<BulkFix> {
  const working = new MemoryFiles([], files);
  const originals = new Map<string, string>();
  const applied: BulkFix['applied'][number][] = [];
  let bench = original;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const chosen = yield* chooseFixes(bench, options);
    if (chosen.length === 0) break;
    const edits = chosen.flatMap(({ fix }) => fix.edits);
    for (const { finding, fix } of chosen)
      applied.push({ finding, title: fix.title, paths: [...new Set(fix.edits.map(({ file }) => file.path))] });
    for (const { file } of edits) if (!originals.has(file.path)) originals.set(file.path, file.text);
    const texts = editedTexts(edits);
    if (bench === original) bench = original.copyOver(working);
    for (const [path, text] of texts) working.set(path, text);
    for (const path of texts.keys()) bench.invalidate(path);
  }
  const fixed = [...originals].map(([path, before]) => ({ path, before, after: working.read(path) ?? before }));
  return { files: fixed.filter(({ before, after }) => before !== after), applied };
}

/** Those for one round, which are harmless together. */
function* chooseFixes(
  bench: Workbench,
  { level, roots, wants = () => true, mayEdit = () => true }: BulkFixOptions,
): Steps<{ readonly finding: Finding; readonly fix: Fix }[]> {
  for (const root of roots) yield* bench.prepare(root);
  const { findings, problems } = mergeReports(roots.map((root) => bench.report(root)));
  const broken = new Set(problems.filter(({ kind }) => kind === 'syntax').map(({ file }) => file));
  const isWritable = ({ file }: Edit): boolean => mayEdit(file.path) && !broken.has(file.path);
  const wanted = findings.filter(wants);
  const offered = yield* bench.findFixes(wanted, level);
  const locks = new Set<string>();
  let chosen = wanted.flatMap((finding, at) => {
    const fix = offered[at]?.[0];
    if (!fix || fix.edits.length === 0 || !fix.edits.every(isWritable)) return [];
    const own = [...blocksTouchedBy(fix.edits), ...(fix.locks ?? [])];
    if (own.some((lock) => locks.has(lock))) return [];
    for (const lock of own) locks.add(lock);
    return { finding, fix };
  });
  // What is harmless among some fixes need not be among others. Those left out get their turn in a later round.
  while (chosen.length > 0 && (yield* bench.objectionTo(chosen.map(({ fix }) => fix)))) [chosen] = halvesOf(chosen);
  return chosen;
}

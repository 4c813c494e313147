import type { FileSource } from '../files/file-source';
import { MemoryFiles } from '../files/memory-files';
import { blocksTouchedBy, editedTexts } from '../rewrite/apply';
import type { Edit, Fix } from '../rewrite/fix';
import { mergeReports } from './findings';
import { halvesOf } from './fix-checker';
import type { Analysis, BulkFix, BulkFixOptions } from './service';

/** Fixes in one block wait for separate rounds, and one fix can make way for another. */
const MAX_ROUNDS = 20;

export interface Workbench {
  readonly analysis: Analysis;
  areHarmless(fixes: readonly Fix[]): boolean;
}

/** Works on a copy of the analysis, made by `analyse` over the files as they change. */
export function fixAll(files: FileSource, analyse: (files: FileSource) => Workbench, options: BulkFixOptions): BulkFix {
  const { level, roots, wants = () => true, mayEdit = () => true } = options;
  const working = new MemoryFiles([], files);
  const { analysis, areHarmless } = analyse(working);
  const originals = new Map<string, string>();
  const applied: BulkFix['applied'][number][] = [];
  const isInLevel = ({ safety }: Fix): boolean => safety === 'safe' || safety === level;

  for (let round = 0; round < MAX_ROUNDS; round++) {
    const { findings, problems } = mergeReports(roots.map((root) => analysis.report(root)));
    const broken = new Set(problems.filter(({ kind }) => kind === 'syntax').map(({ file }) => file));
    const isWritable = ({ file }: Edit): boolean => mayEdit(file.path) && !broken.has(file.path);
    const wanted = findings.filter(wants);
    const offered = analysis.fixesForAll(wanted);
    const claims = new Set<string>();
    let chosen = wanted.flatMap((finding, at) => {
      const fix = offered[at]?.find(isInLevel);
      if (!fix || fix.edits.length === 0 || !fix.edits.every(isWritable)) return [];
      const own = [...blocksTouchedBy(fix.edits), ...(fix.claims ?? [])];
      if (own.some((claim) => claims.has(claim))) return [];
      for (const claim of own) claims.add(claim);
      return { finding, fix };
    });
    // What is harmless among some fixes need not be among others. Those left out get their turn in a later round.
    while (chosen.length > 0 && !areHarmless(chosen.map(({ fix }) => fix))) [chosen] = halvesOf(chosen);
    if (chosen.length === 0) break;
    const edits = chosen.flatMap(({ fix }) => fix.edits);
    for (const { finding, fix } of chosen)
      applied.push({ finding, title: fix.title, paths: [...new Set(fix.edits.map(({ file }) => file.path))] });
    for (const { file } of edits) if (!originals.has(file.path)) originals.set(file.path, file.text);
    const texts = editedTexts(edits);
    for (const [path, text] of texts) working.set(path, text);
    for (const path of texts.keys()) analysis.invalidate(path);
  }
  const fixed = [...originals].map(([path, before]) => ({ path, before, after: working.read(path) ?? before }));
  return { files: fixed.filter(({ before, after }) => before !== after), applied };
}

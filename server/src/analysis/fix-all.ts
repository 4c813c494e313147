import { blocksTouchedBy, editedTexts } from '../rewrite/apply';
import type { Edit, Fix } from '../rewrite/fix';
import { MemoryFiles } from '../files/memory-files';
import type { FileSource } from '../files/file-source';
import { mergeReports } from './findings';
import type { Analysis, BulkFix, BulkFixOptions } from './service';

/** Fixes in one block wait for separate rounds, and one fix can make way for another. */
const MOST_ROUNDS = 20;

/** Works on a copy of the analysis, made by `analyse` over the files as they change. */
export function fixAll(files: FileSource, analyse: (files: FileSource) => Analysis, options: BulkFixOptions): BulkFix {
  const { level, roots, wants = () => true, mayEdit = () => true } = options;
  const working = new MemoryFiles([], files);
  const analysis = analyse(working);
  const originals = new Map<string, string>();
  const applied: BulkFix['applied'][number][] = [];
  const isInLevel = ({ safety }: Fix): boolean => safety === 'safe' || safety === level;

  for (let round = 0; round < MOST_ROUNDS; round++) {
    const { findings, problems } = mergeReports(roots.map((root) => analysis.report(root)));
    const broken = new Set(problems.filter(({ kind }) => kind === 'syntax').map(({ file }) => file));
    const isWritable = ({ file }: Edit): boolean => mayEdit(file.path) && !broken.has(file.path);
    const edits: Edit[] = [];
    const claims = new Set<string>();
    for (const finding of findings.filter(wants)) {
      const fix = analysis.fixesFor(finding).find(isInLevel);
      if (!fix || fix.edits.length === 0 || !fix.edits.every(isWritable)) continue;
      const wanted = [...blocksTouchedBy(fix.edits), ...(fix.claims ?? [])];
      if (wanted.some((claim) => claims.has(claim))) continue;
      for (const claim of wanted) claims.add(claim);
      edits.push(...fix.edits);
      applied.push({ finding, title: fix.title, paths: [...new Set(fix.edits.map(({ file }) => file.path))] });
    }
    if (edits.length === 0) break;
    for (const { file } of edits) if (!originals.has(file.path)) originals.set(file.path, file.text);
    const texts = editedTexts(edits);
    for (const [path, text] of texts) working.set(path, text);
    for (const path of texts.keys()) analysis.invalidate(path);
  }
  const fixed = [...originals].map(([path, before]) => ({ path, before, after: working.read(path) ?? before }));
  return { files: fixed.filter(({ before, after }) => before !== after), applied };
}

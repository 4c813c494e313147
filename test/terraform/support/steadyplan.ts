// What the product says of a proof's files, through the facade that the editor and the command line use.
import assert from 'node:assert/strict';
import { createAnalysis, finish } from '../../../server/src/analysis';
import type { AnalysisOptions, BulkFixOptions, Fix } from '../../../server/src/analysis/service';
import { editedTexts } from '../../../server/src/rewrite/apply';
import { readData } from '../../../server/src/host/data';
import { MemoryFiles } from '../../../server/src/files/memory-files';
import type { Files } from '../../../tools/lab/run-configuration';

const ROOT = '/proof';

export const fileOf = (path: string) => `${ROOT}/${path}`;

export function analyse(files: Files, baseline?: Files, scope?: AnalysisOptions['scope']) {
  const before = baseline && inMemory(baseline);
  const analysis = createAnalysis({
    files: inMemory(files),
    readData,
    folders: [ROOT],
    baselineOf: () => before,
    scope,
  });
  Array.from(analysis.scan());
  const report = analysis.report(ROOT);
  assert(report.problems.length === 0, `Steadyplan has problems with the files: ${JSON.stringify(report.problems)}`);
  return { ...report, analysis, findingsOf: (rule: string) => report.findings.filter((each) => each.rule === rule) };
}

export function withFix(files: Files, fix: Fix, answer = fix.question?.example ?? ''): Files {
  const texts = editedTexts(fix.question ? fix.question.edits(answer) : fix.edits);
  return { ...files, ...Object.fromEntries([...texts].map(([path, text]) => [path.slice(ROOT.length + 1), text])) };
}

/** The files after `--fix` at that level. */
export function withAllFixes(files: Files, level: BulkFixOptions['level']): Files {
  const fixed = finish(analyse(files).analysis.fixAll({ level, roots: [ROOT] })).files;
  return { ...files, ...Object.fromEntries(fixed.map(({ path, after }) => [path.slice(ROOT.length + 1), after])) };
}

function inMemory(files: Files): MemoryFiles {
  return new MemoryFiles(Object.entries(files).map(([path, text]) => [fileOf(path), text]));
}

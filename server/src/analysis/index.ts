// Everything that the language server and the command line may use.
export { applyEdits } from '../fixes/apply';
export type { Question } from '../fixes/fix';
export { parseFile } from '../syntax/parse';
export { LineIndex, linesOf, type Position, type Range } from '../syntax/positions';
export { referencesIn } from '../syntax/references';
export type * from '../syntax/tree';
export { childrenOf } from '../syntax/walk';
export { isConfigurationFile } from '../workspace/file-names';
export { UnreadableFile, type FileSource, type FolderEntry } from '../workspace/file-source';
export { MemoryFiles } from '../workspace/memory-files';
export * as paths from '../workspace/paths';
export { explainType, type ExplainResult, type TypeExplanation } from './explain';
export { mergeReports } from './findings';
export { groupBy } from './group-by';
export type * from './results';
export { RULE_LIST as RULES } from './rule-list';
export type * from './service';
export { createAnalysis, isRelevantFile } from './workspace-analysis';

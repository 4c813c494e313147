// Everything that the language server and the command line may use.
export type { BaselineFiles } from '../files/baseline-files';
export { UnreadableFile, type FileSource, type FolderEntry } from '../files/file-source';
export { MemoryFiles } from '../files/memory-files';
export * as paths from '../files/paths';
export { finish, type Steps } from '../memo/steps';
export { applyEdits, inOrder } from '../rewrite/apply';
export { promptsOf, type Question } from '../rewrite/fix';
export { isEditRule, SEVERITIES } from '../rules/rule';
export { isOursAlone } from '../syntax/parse';
export { LineIndex, linesOf, type Position, type Range } from '../syntax/positions';
export type * from '../syntax/tree';
export {
  automaticVarFiles,
  isConfigurationFile,
  isSkipped,
  isTerragruntFile,
  isVarFile,
  mayFeedRoot,
  SETTINGS_FILE,
  settingsFileFor,
  TERRAGRUNT_UNIT,
} from '../terraform/file-kinds';
export { recordsFolder } from '../terraform/module-cache';
export { foldersThatReach } from './environments/var-files';
export { awsMajorIn, explainType, type ExplainResult, type TypeExplanation } from './explain';
export { bySeverity, mergeReports } from './findings';
export { byHarm, decisiveCauses, EFFECTS_BY_HARM, losesCluster } from './harm';
export { anchorOf, gapRows, outlineOf, rowSummaryOf, type Row } from './inventory/outline';
export type * from './inventory/types';
export { instanceKey, isWholeFile, locationKey, problemWith } from './locations';
export type * from './results';
export { NO_REPORT } from './results';
export { EDIT_NOT_COMPARED, isChangeRule, RULE_LIST } from './rule-list';
export type { Secrets } from './secrets';
export { redact } from './secrets/hiding';
export type * from './service';
export { isJsonSyntaxError } from './settings-file';
export { settingsText } from './settings-text';
export { shownFixesFor } from './shown-fixes';
export {
  consequenceOf,
  describeCause,
  describeEffect,
  editOf,
  plansNothing,
  qualifiersOf,
  remarksOn,
  remarksOnArgument,
  verbOf,
} from './wording';
export { createAnalysis, isRelevantFile } from './workspace-analysis';
export { IGNORE } from '../syntax/directive';

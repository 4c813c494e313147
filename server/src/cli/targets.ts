import {
  isConfigurationFile,
  isTerragruntFile,
  isVarFile,
  paths,
  problemWith,
  UnreadableFile,
  type InputProblem,
} from '../analysis';
import type { Sources } from './sources';

/** What the PATH operands name. */
export interface Targets {
  readonly folders: readonly string[];
  readonly files: readonly string[];
  readonly problems: readonly InputProblem[];
}

export function findTargets(operands: readonly string[], sources: Sources, varFiles: readonly string[]): Targets {
  const targets = { folders: [] as string[], files: [] as string[], problems: [] as InputProblem[] };
  const refuse = (path: string, message: string): unknown => targets.problems.push(problemWith(path, message));
  for (const path of new Set(operands.map((operand) => sources.absolute(operand)))) {
    try {
      if (sources.list(path)) targets.folders.push(path);
      else if (sources.read(path) === undefined) refuse(path, 'There is no such file or folder.');
      else if (
        isConfigurationFile(paths.basename(path)) ||
        isVarFile(path) ||
        isTerragruntFile(path) ||
        varFiles.includes(path)
      )
        targets.files.push(path);
      else
        refuse(
          path,
          "This is not a Terraform file (.tf, .tofu, .tfvars, or one of those with .json), nor Terragrunt's (.hcl).",
        );
    } catch (error) {
      if (!(error instanceof UnreadableFile)) throw error;
      refuse(path, error.sentence);
    }
  }
  return targets;
}

// A root is compared in the environments that it has now. This tells of those that the baseline had besides.
import type { Environment } from '../../project/root';
import { SETTINGS_FILE } from '../../terraform/file-kinds';
import { wholeFile } from '../../terraform/problem';
import { locate } from '../locations';
import type { Unseen } from '../results';
import type { RootModel } from '../root-model';
import type { AnalysisOptions } from '../service';
import { nodesMadeBy } from './earlier-nodes';
import type { EarlierSelf } from './earlier-self';
import { textAt } from './reading';
import { nameOfFolder } from './scene';

/** `compared` names the baseline's environments that a comparison started from. */
export function environmentEdits(
  present: RootModel,
  { model: earlier, configured, settingsFile }: EarlierSelf,
  compared: readonly (string | null)[],
  { environment: only, varFiles: given, folders }: AnalysisOptions,
): Unseen[] {
  if (!earlier || given?.length) return [];
  const root = present.tree.root.definition.folder;
  const all = configured ?? earlier.environments;
  const used = earlier.environments.filter(({ name }) => compared.includes(name));
  const isNew = ({ name }: Environment): boolean => !all.some((each) => each.name === name);
  const wasCompared = (one: Environment): boolean =>
    used.some((other) => (other.name === one.name || isNew(other)) && isAlike(one, other));
  const lost = all.filter((each) => each.name !== null && each.name === (only ?? each.name) && !wasCompared(each));

  return lost.flatMap((environment): Unseen | [] => {
    const { name, varFiles } = environment;
    const nodes = nodesMadeBy(earlier, [environment]);
    if (!nodes) return [];
    const varFile = varFiles.at(-1) ?? root;
    const subject = `Environment ${JSON.stringify(name)} of ${nameOfFolder(root, folders)}`;
    const file = configured ? (settingsFile ?? root) : varFile;
    if (configured && present.environments.some((each) => each.name === name)) {
      const message = `${subject} has other var files, other variables or another workspace than in the baseline, and both sides were evaluated with the present ones. To have values compared, edit them within the same var files.`;
      return { ...locate(wholeFile(file)), reason: 'environment-changed', message };
    }
    const ofVarFile =
      varFile === root
        ? 'no map has its key any more'
        : textAt(present.loader, varFile) === undefined
          ? 'its var file is gone'
          : 'this file no longer counts as it';
    const message = `${subject} had ${nodes}, and is not compared: ${configured ? 'it is no longer listed' : ofVarFile}. If it lives on, list it under "environments" in ${SETTINGS_FILE}.`;
    return { ...locate(wholeFile(file)), reason: 'environment-gone', message };
  });
}

function isAlike(one: Environment, other: Environment): boolean {
  const inputsOf = ({ workspace, varFiles, variables = {} }: Environment): string =>
    JSON.stringify([workspace, varFiles, Object.entries(variables).sort()]);
  return inputsOf(one) === inputsOf(other);
}

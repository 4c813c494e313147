import type { ReadData } from '../files/data';
import { Loader } from '../project/loader';
import { AWS_MAJORS, NEWEST_AWS_MAJOR } from '../providers/data-files';
import type { NodeGroupArgument } from '../providers/eks-node-group';
import { ProviderFacts } from '../providers/facts';
import { isWithinDotted } from '../terraform/attribute-path';
import { nearestNames } from '../text/spelling';
import { RootModel } from './root-model';
import type { AnalysisOptions } from './service';
import { SettingsFinder } from './settings-finder';

/** What `steadyplan explain TYPE[.ARGUMENT] --format json` prints. */
export interface TypeExplanation {
  readonly version: 1;
  readonly type: string;
  /** Where the facts come from; null for a type that Terraform itself provides. */
  readonly provider: { readonly name: string; readonly version: string } | null;
  /** By dotted path. For one argument: that one, and all inside it if it is a block. */
  readonly arguments: Readonly<Record<string, NodeGroupArgument>>;
}

export type ExplainResult =
  | { readonly found: true; readonly explanation: TypeExplanation }
  | { readonly found: false; readonly message: string; readonly nearest: readonly string[] };

/** The major of the AWS provider that the root in a folder runs with. Undefined where there is none. */
export function awsMajorIn(
  folder: string,
  options: Pick<AnalysisOptions, 'files' | 'readData' | 'moduleCache'>,
): number | undefined {
  const loader = new Loader(options.files, options.readData);
  const settings = new SettingsFinder(loader).for(folder);
  return RootModel.at(folder, loader, settings, { ...options, folders: [folder] })?.project.aws.major;
}

/** `otherNames`, such as rule ids, are offered beside the types when the subject is unknown. */
export function explainType(
  subject: string,
  readData: ReadData,
  otherNames: readonly string[] = [],
  awsMajor: number = NEWEST_AWS_MAJOR,
): ExplainResult {
  // Plans and ignore_changes write a nested argument as launch_template[0].version or launch_template.0.version.
  const [type = '', ...steps] = subject.replace(/\[\d+\]|\.\d+(?=\.|$)/g, '').split('.');
  const path = steps.join('.');
  const newest = new ProviderFacts(readData);
  const majors = [awsMajor, ...AWS_MAJORS.toReversed()].map((major) => newest.ofAwsMajor(major));
  // What one major lacks is explained by another, which the answer names.
  const facts =
    majors.find((each) => each.argumentsOf(type)?.has(path)) ?? majors.find((each) => each.argumentsOf(type)) ?? newest;
  const all = facts.describedArgumentsOf(type);
  if (!all) {
    const kind = otherNames.length > 0 ? 'a rule or a resource type' : 'a resource type';
    const nearest = nearestNames(type, [...facts.types(), ...otherNames]);
    return notFound(`${JSON.stringify(type)} is not ${kind} that Steadyplan knows.`, nearest);
  }

  if (steps.length > 0 && !all.has(path)) {
    const nearest = nearestNames(path, [...all.keys()]);
    return notFound(`Steadyplan knows no argument ${JSON.stringify(path)} of ${type}.`, nearest);
  }
  const wanted = [...all].filter(([name]) => steps.length === 0 || isWithinDotted(name, path));
  const provider = facts.providerOf(type) ?? null;
  return { found: true, explanation: { version: 1, type, provider, arguments: Object.fromEntries(wanted) } };
}

function notFound(problem: string, nearest: readonly string[]): ExplainResult {
  const message = nearest.length > 0 ? `${problem} Nearest: ${nearest.join(', ')}.` : problem;
  return { found: false, message, nearest };
}

// The layout of the generated data, shared by its reader and its generator.
import type { ResourceMode } from '../terraform/address';
import type { ArgumentRow } from './argument';
import type { Tolerances } from './tolerances';

export const PROVIDERS = ['aws', 'random', 'null'] as const;
export type ProviderName = (typeof PROVIDERS)[number];

/** The majors of the AWS provider that have facts. `data/aws` has the newest, and each other one its differences. */
export const AWS_MAJORS = [5, 6] as const;
export type AwsMajor = (typeof AWS_MAJORS)[number];
export const NEWEST_AWS_MAJOR: AwsMajor = 6;

/** A folder of `data/` that holds one release. */
export type DataFolder = ProviderName | `aws${AwsMajor}`;

export interface ProviderIndex {
  readonly version: string;
  readonly types: readonly string[];
}

/** By dotted path. */
export type Rows = Readonly<Record<string, ArgumentRow>>;

/** By resource type. */
export type Shard = Readonly<Record<string, Rows>>;

/** How a type differs in an older major. Null stands for an argument, or a whole type, that it lacks. */
export type RowDifferences = Readonly<Record<string, ArgumentRow | null>> | null;

/** By resource type, then by dotted path. An argument with none is left out. */
export type TolerancesByType = Readonly<Record<string, Readonly<Record<string, Tolerances>>>>;

/** Dotted paths, by type. A type with none is left out. */
export type SensitivePaths = Readonly<Record<ResourceMode, Readonly<Record<string, readonly string[]>>>>;

export function providerOf(type: string): ProviderName | undefined {
  // The pattern also keeps a name that a user typed from naming some other file.
  const prefix = /^([a-z]+)(?:_[a-z0-9]+)+$/.exec(type)?.[1];
  return PROVIDERS.find((provider) => provider === prefix);
}

export function nearestAwsMajor(major: number): AwsMajor {
  return AWS_MAJORS.find((each) => each >= major) ?? NEWEST_AWS_MAJOR;
}

export function folderOf(provider: ProviderName, awsMajor: AwsMajor): DataFolder {
  return provider === 'aws' && awsMajor !== NEWEST_AWS_MAJOR ? `aws${awsMajor}` : provider;
}

export function indexFile(folder: DataFolder): string {
  return `${folder}/_index.json`;
}

export function sensitiveFile(provider: ProviderName): string {
  return `${provider}/_sensitive.json`;
}

export function tolerancesFile(folder: DataFolder): string {
  return `${folder}/_tolerances.json`;
}

/** AWS has a file for each service, so that one look-up reads little. */
export function shardFile(folder: DataFolder, type: string): string {
  return `${folder}/${folder.startsWith('aws') ? type.split('_')[1] : 'resources'}.json`;
}

/** Provider 6 gave `region` to nearly all types, so its absence from an older major goes without saying. */
export const UNSAID_DIFFERENCES: RowDifferences = { region: null };

/** A type's rows in an older major. */
export function olderRows(newest: Rows | undefined, differences: RowDifferences | undefined): Rows | undefined {
  if (differences === null || (!newest && !differences)) return undefined;
  const rows = Object.entries({ ...newest, ...UNSAID_DIFFERENCES, ...differences }).flatMap(([path, row]) =>
    row ? [[path, row] as const] : [],
  );
  return Object.fromEntries(rows.sort(([a], [b]) => (a < b ? -1 : 1)));
}

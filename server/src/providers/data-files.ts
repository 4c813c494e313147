// The layout of the generated data, shared by its reader and its generator.
import type { ResourceMode } from '../terraform/address';
import type { ArgumentRow } from './argument';

export const PROVIDERS = ['aws', 'random', 'null'] as const;
export type ProviderName = (typeof PROVIDERS)[number];

export interface ProviderIndex {
  readonly version: string;
  readonly types: readonly string[];
}

/** Rows by resource type, then by dotted path. */
export type Shard = Readonly<Record<string, Readonly<Record<string, ArgumentRow>>>>;

/** Dotted paths, by type. A type with none is left out. */
export type SensitivePaths = Readonly<Record<ResourceMode, Readonly<Record<string, readonly string[]>>>>;

export function providerOf(type: string): ProviderName | undefined {
  // The pattern also keeps a name that a user typed from naming some other file.
  const prefix = /^([a-z]+)(?:_[a-z0-9]+)+$/.exec(type)?.[1];
  return PROVIDERS.find((provider) => provider === prefix);
}

export function indexFile(provider: ProviderName): string {
  return `${provider}/_index.json`;
}

export function sensitiveFile(provider: ProviderName): string {
  return `${provider}/_sensitive.json`;
}

/** AWS has a file for each service, so that one look-up reads little. */
export function shardFile(provider: ProviderName, type: string): string {
  return provider === 'aws' ? `aws/${type.split('_')[1]}.json` : `${provider}/resources.json`;
}

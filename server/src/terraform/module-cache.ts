// The layout of the cache that `steadyplan fetch` writes and the resolver reads. A package is a folder named for its
// content, and never changes. A record says which package a source and version stood for when it was fetched.
import { child } from '../files/paths';
import { locationOf, type ModuleLocation, type RemoteModule } from './module-location';
import { sha256Hex } from '../text/sha256';

export interface FetchRecord {
  /** The name of the package's folder. */
  readonly package: string;
  /** Where the module lies in the package, before the call's own subfolder. */
  readonly subfolder: string;
  /** What a registry chose. */
  readonly release?: string | undefined;
  readonly commit?: string | undefined;
  /** A branch or a range, which another fetch may find elsewhere. */
  readonly canMove: boolean;
  /** Such as 2026-03-01. */
  readonly day: string;
}

/** In hexadecimal digits, for the names of packages and records. */
export const DIGEST_LENGTH = 32;

function digestOf(text: string): string {
  return sha256Hex(text).slice(0, DIGEST_LENGTH);
}

export function recordsFolder(cache: string): string {
  return child(cache, 'records');
}

export function packageFolder(cache: string, name: string): string {
  return child(cache, `packages/${name}`);
}

/** The calls of any subfolder of one package share it. Undefined for a source that cannot be fetched. */
export function recordName({ source, version }: RemoteModule): string | undefined {
  const location = locationOf(source);
  return location && `${digestOf(JSON.stringify([location.kind, ...requestFor(location, version)]))}.json`;
}

/** What is asked of a server. Two spellings of one module may get two records, as either may fail alone. */
function requestFor(location: ModuleLocation, version = ''): string[] {
  if (location.kind === 'registry') return [location.host, location.name.toLowerCase(), version.replace(/\s/g, '')];
  // A password that is rotated makes no other module.
  const url = location.url.replace(/(?<=^https?:\/\/)[^/]*@/, '');
  return location.kind === 'git' ? [url.replace(/(\.git)?\/*$/, ''), location.ref ?? ''] : [url];
}

/** Undefined for a record that is damaged, which is as good as none. */
export function parseRecord(bytes: Uint8Array): FetchRecord | undefined {
  try {
    const record = JSON.parse(new TextDecoder().decode(bytes)) as FetchRecord;
    const texts = [record.package, record.subfolder, record.day, record.release ?? '', record.commit ?? ''];
    const isWhole = texts.every((text) => typeof text === 'string') && typeof record.canMove === 'boolean';
    return isWhole && /^[\da-f]+$/.test(record.package) ? record : undefined;
  } catch {
    return undefined;
  }
}

/** What was fetched, such as "1.4.0" or "commit 0a1b2c3". */
export function editionOf({ release, commit, package: name }: FetchRecord): string {
  return release ?? (commit ? `commit ${commit.slice(0, 7)}` : `archive ${name.slice(0, 7)}`);
}

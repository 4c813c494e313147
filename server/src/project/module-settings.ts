// What `.steadyplan.json` says of remote modules: where a checkout lies, and which known module a copy is.
import { isInside, relative, resolve } from '../files/paths';
import { parseFile } from '../syntax/parse';
import type { SourceFile } from '../syntax/tree';
import { defineModule, type ModuleDefinition } from '../terraform/module-definition';
import { asShorthand, withSubfolder } from '../terraform/module-location';
import { parseSource } from '../terraform/module-source';
import { cached } from '../text/caching';

/** What the configuration file says of the remote modules whose sources start alike. */
export interface ModuleSetting {
  readonly source: string;
  /** A checkout on disk. */
  readonly path?: string | undefined;
  /** The source of the known module that it is a fork or a copy of. */
  readonly sameAs?: string | undefined;
}

/** A setting as it applies to one call, which may name a folder below the setting's. */
export interface CallSetting {
  readonly setting: ModuleSetting;
  readonly folder: string | undefined;
  readonly sameAs: string | undefined;
  /** The setting names the call's own ref. */
  readonly isForOneRef: boolean;
}

/** The most particular setting that covers a source: one with a ref, and then the one with the longest folder. */
export function settingFor(source: string, settings: readonly ModuleSetting[]): CallSetting | undefined {
  const called = parseSource(source);
  if (called.kind === 'local') return undefined;
  const covering = settings.flatMap((setting) => {
    const named = [setting.source, asShorthand(setting.source)]
      .map(parseSource)
      .find((each) => each.kind === called.kind && each.host === called.host && each.name === called.name);
    if (!named || named.kind === 'local') return [];
    const [outer, inner] = [`/${named.subfolder}`, `/${called.subfolder}`];
    const isForOneRef = named.ref !== undefined;
    if (!isInside(outer, inner) || (isForOneRef && named.ref !== called.ref)) return [];
    return { setting, isForOneRef, depth: outer.length, below: relative(outer, inner) };
  });
  const [best] = covering.sort((a, b) => Number(b.isForOneRef) - Number(a.isForOneRef) || b.depth - a.depth);
  if (!best) return undefined;
  const { setting, isForOneRef, below } = best;
  const { path, sameAs } = setting;
  return { setting, isForOneRef, folder: path && resolve(path, below), sameAs: sameAs && withSubfolder(sameAs, below) };
}

/**
 * A checkout as its caller sees it. It may be a root of the workspace too, but the call gets the published text, so no
 * finding or fix on the caller's behalf belongs there.
 */
export const asInstalled = cached((definition: ModuleDefinition): ModuleDefinition => {
  const { folder, owner, files, problems } = definition;
  const unreadable = problems.filter(({ kind }) => kind === 'unreadable');
  return owner === 'user' ? defineModule(folder, 'installed', files.map(installedCopy), unreadable) : definition;
});

const installedCopy = cached(({ path, text }: SourceFile): SourceFile => parseFile(path, text, 'installed'));

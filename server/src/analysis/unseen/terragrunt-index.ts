import { basename, dirname, isInside } from '../../files/paths';
import { isTerragruntFile } from '../../terraform/file-kinds';
import type { Unit } from './terragrunt-unit';

/** A unit as plain data, so that a monorepo's trees need not be kept. */
export interface Reader {
  readonly path: string;
  /** The folder of its module; undefined for a remote one that sounds as if it holds groups. */
  readonly module: string | undefined;
}

/** Which units read which file. It leaves out those whose remote module has plainly nothing to do with groups. */
export class UnitIndex {
  private readonly byFile = new Map<string, Reader[]>();
  private readonly byTemplate: { readonly parts: readonly string[]; readonly reader: Reader }[] = [];

  add(unit: Unit): void {
    const reader = { path: unit.path, module: unit.localModule() };
    if (reader.module === undefined && !unit.soundsLikeGroups()) return;
    for (const path of unit.paths) if (!this.byFile.get(path)?.push(reader)) this.byFile.set(path, [reader]);
    for (const parts of unit.templates()) this.byTemplate.push({ parts, reader });
  }

  readersOf(path: string): Reader[] {
    const [folder, name] = [dirname(path), basename(path)];
    const fits = ({ parts, reader }: (typeof this.byTemplate)[number]): boolean =>
      name.endsWith(parts.at(-1) ?? '') &&
      (isInside(folder, reader.path) || parts.some((part) => part.split('/').includes(basename(folder))));
    const computed = name.startsWith('.') || isTerragruntFile(name) ? [] : this.byTemplate.filter(fits);
    return [...new Set([...(this.byFile.get(path) ?? []), ...computed.map(({ reader }) => reader)])];
  }
}

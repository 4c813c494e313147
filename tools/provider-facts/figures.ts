import type { Shard } from '../../server/src/providers/data-files';

export interface Figures {
  readonly types: number;
  /** Types with no top-level argument that is not known. */
  readonly resolvedTypes: number;
  readonly arguments: number;
  readonly replace: number;
  readonly mayReplace: number;
  readonly update: number;
  readonly unknown: number;
}

export function figuresOf(types: Shard): Figures {
  const all = Object.values(types).map((rows) => Object.entries(rows));
  const count = (wanted: string): number => all.flat().filter(([, [effect]]) => effect === wanted).length;
  return {
    types: all.length,
    resolvedTypes: all.filter((rows) => rows.every(([path, [effect]]) => effect !== 'unknown' || path.includes('.')))
      .length,
    arguments: all.flat().length,
    replace: count('replace'),
    mayReplace: count('may-replace'),
    update: count('update'),
    unknown: count('unknown'),
  };
}

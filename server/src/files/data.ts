import { obtain, type Defined } from '../text/caching';

/** Reads a file shipped under `data/`, by its path below that folder; undefined when there is none. */
export type ReadData = (name: string) => string | undefined;

/** Reads such a file as JSON, once. */
export function jsonReader(readData: ReadData): <T>(name: string) => T | undefined {
  const parsed = new Map<string, Defined>();
  return <T>(name: string) =>
    (obtain(parsed, name, () => JSON.parse(readData(name) ?? 'null') as Defined) ?? undefined) as T | undefined;
}

/** For a file that every installation has. */
export function missingData(name: string): never {
  throw new Error(`data/${name} is missing from this installation.`);
}

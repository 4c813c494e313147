/** Reads a file shipped under `data/`, by its path below that folder; undefined when there is none. */
export type ReadData = (name: string) => string | undefined;

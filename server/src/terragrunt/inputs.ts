// Every way in which Terragrunt gives Terraform a variable, in the order in which Terraform lets them win.
import { normalize, resolve } from '../files/paths';
import { automaticVarFiles, isAutoVarFile } from '../terraform/file-kinds';
import { takenFrom } from '../values/provenance';
import { derived } from '../values/unknown';
import { string, tuple, type Value } from '../values/value';
import { varFileValues } from './config';
import { appliesTo, exportedBy, extraArgumentsOf, passedBy, type ReadVarFile } from './extra-arguments';
import { generatedVarFiles } from './generated';
import { entriesIn, inAnyBranch, unreadable, type Input } from './input';
import { inputLayersOf } from './merging';
import type { Unit } from './unit';

/** Weakest first. */
export function unitInputs({ config: unit, source, home }: Unit, command: 'plan' | 'apply' = 'plan'): Input[] {
  const { reading } = unit;
  // These hold the files that Terraform finds where it runs.
  const folders = [...new Set([source?.folder ?? home, home])];
  const blocks = extraArgumentsOf(unit).filter((block) => appliesTo(command, block));
  const given = inputLayersOf(unit).flatMap((layer) => entriesIn(layer, true));
  // Terragrunt runs Terraform in a copy, which has no hidden files.
  const names = folders
    .flatMap((folder) => reading.loader.namesIn(folder, 'file'))
    .filter((name) => !name.startsWith('.'));
  const generated = generatedVarFiles(unit, names);
  const found = (name: string): string | undefined =>
    folders.map((folder) => resolve(folder, name)).findLast((path) => reading.exists(path));
  const valuesAt = (path: Value, isOptional: boolean): Value | undefined => {
    // Unlike `anyFileAt`, this leaves the files to the search for unseen edits, which can tell one variable from another.
    if (path.kind !== 'string') return derived('file()', [path]);
    const written = generated.get(normalize(path.value));
    if (written) return written;
    reading.notePath(reading.folder, path);
    const present = found(path.value);
    if (!present && isOptional) return undefined;
    const file = present === undefined ? undefined : reading.parse(present);
    return file ? takenFrom(path, varFileValues(file, reading, unit.position)) : derived('file()', [path]);
  };
  const readVarFile: ReadVarFile = (path, isOptional = false) =>
    inAnyBranch(path, (each) => {
      const values = valuesAt(each, isOptional);
      return values ? entriesIn(values, false) : [];
    });
  const automatic = automaticVarFiles(
    [...new Set([...names, ...generated.keys()])].filter((name) => !name.includes('/')),
  );
  const [standard, auto] = [false, true].map((isAuto) =>
    automatic.filter((name) => isAutoVarFile(name) === isAuto).flatMap((name) => readVarFile(string(name))),
  ) as [Input[], Input[]];
  const last = new Map(given.map((input) => [input.name, input]));
  const all = [
    ...given,
    ...blocks.flatMap(exportedBy),
    ...standard,
    // No environment variable can be null, so Terragrunt writes these to an automatic var file.
    ...[...last.values()].filter(({ value }) => value.kind === 'null'),
    ...auto,
    ...blocks.flatMap((block) => passedBy(block, readVarFile)),
  ];
  const alternatives = reading.alternatives().map((text) => string(text));
  return alternatives.length > 0 ? [unreadable(tuple(alternatives)), ...all] : all;
}

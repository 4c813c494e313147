import { ancestors, basename, child, dirname } from '../files/paths';
import type { Loader } from '../project/loader';
import { TERRAGRUNT_STACK, TERRAGRUNT_UNIT } from '../terraform/file-kinds';
import { makesAnything } from '../terraform/module-definition';
import { branchesOf } from '../values/choice';
import { knownText, type Value } from '../values/value';
import { Config, unitSourceOf, varFileValues } from './config';
import { Reading } from './reading';
import { callSourceOf, type CallSource } from './source';
import { stackOf, type StackUnit } from './stacks';

const VALUES_FILE = 'terragrunt.values.hcl';

/** A folder in which Terragrunt runs Terraform. */
export class Unit {
  /** Undefined where it is written but cannot be known. */
  readonly source: CallSource | undefined;

  /** Undefined for a folder that is no unit, or whose file only holds settings for others. */
  static at(folder: string, loader: Loader, readableFolders: readonly string[]): Unit | undefined {
    return Unit.from(new Reading(loader, folder, readableFolders));
  }

  /** Even where there is no unit, `reading` then has the paths that would make one. */
  static from(reading: Reading): Unit | undefined {
    const { loader, folder } = reading;
    const hasFile = loader.namesIn(folder, 'file').includes(TERRAGRUNT_UNIT);
    // What a stack has generated may be out of date, so the stack comes first.
    const copy = hasFile || !loader.holdsModule(folder) ? inStack(reading) : undefined;
    const home = copy?.template ?? folder;
    const file = hasFile || copy ? reading.parseOwn(child(home, TERRAGRUNT_UNIT)) : undefined;
    if (!file) return undefined;
    const config = new Config(file, reading, { folder, values: copy?.values ?? valuesIn(reading) });
    const mayHaveSource = file.errors.length > 0 || config.includes.some((each) => !each.config);
    return unitSourceOf(config) || loader.holdsModule(home) || mayHaveSource ? new Unit(config, home) : undefined;
  }

  private constructor(
    readonly config: Config,
    /** The folder of its own files. For a unit of a stack, that is the one which it is copied from. */
    readonly home: string,
  ) {
    const { folder, loader } = config.reading;
    const written = unitSourceOf(config);
    const text = written ? knownText(written.value) : loader.holdsModule(home) ? home : undefined;
    this.source = text === undefined ? undefined : callSourceOf(text, folder);
  }

  /** Where a condition that is not known picks the source: the local modules among which it picks. */
  possibleModules(): string[] {
    const { folder, loader } = this.config.reading;
    const texts = this.source
      ? []
      : branchesOf(unitSourceOf(this.config)?.value).flatMap((each) => knownText(each) ?? []);
    return texts.flatMap((text) => callSourceOf(text, folder).folder ?? []).map((each) => loader.files.realPath(each));
  }

  /** The folders that are not to be judged on their own, since this unit uses them. */
  foldersUsed(): string[] {
    const { includes, reading } = this.config;
    const parents = includes.flatMap(({ config }) =>
      config && basename(config.file.path) === TERRAGRUNT_UNIT ? dirname(config.file.path) : [],
    );
    const module = this.source?.folder;
    return [
      ...(module === undefined ? [] : [reading.loader.files.realPath(module)]),
      this.home,
      ...parents.filter((folder) => !makesAnything(reading.loader.module(folder))),
    ];
  }
}

function inStack(reading: Reading): StackUnit | undefined {
  const { loader, folder, readableFolders } = reading;
  for (const above of ancestors(dirname(folder)).filter((each) => reading.exists(child(each, TERRAGRUNT_STACK)))) {
    const stack = new Reading(loader, above, readableFolders, reading.environment);
    const copy = stackOf(stack).units.find((each) => each.folder === folder);
    if (!copy) continue;
    for (const path of stack.pathsRead) reading.pathsRead.add(path);
    reading.asksForStage ||= stack.asksForStage;
    for (const file of stack.files) reading.files.add(file);
    for (const [generated, template] of stack.copies) reading.copies.set(generated, template);
    return copy;
  }
  return undefined;
}

function valuesIn(reading: Reading): Value | undefined {
  const file = reading.parse(child(reading.folder, VALUES_FILE));
  return file && varFileValues(file, reading, { folder: reading.folder });
}

import { child, isInside, resolve } from '../files/paths';
import { constantArgument } from '../project/constants';
import { NO_INPUTS } from '../project/inputs';
import type { Loader } from '../project/loader';
import { IGNORE } from '../syntax/directive';
import type { Block } from '../syntax/tree';
import { blocksOfType } from '../syntax/walk';
import { contentsOf, literalString } from '../terraform/declarations';
import {
  configurationFiles,
  GENERATED_STACK,
  isOverrideFile,
  isSkippedFolder,
  TERRAGRUNT_STACK,
  TERRAGRUNT_UNIT,
} from '../terraform/file-kinds';
import { syntaxProblems } from '../terraform/module-definition';
import { parseSource } from '../terraform/module-source';
import type { Problem } from '../terraform/problem';
import { Reading } from '../terragrunt/reading';
import { stackOf } from '../terragrunt/stacks';
import { Unit } from '../terragrunt/unit';
import type { SettingsFinder } from './settings-finder';

const EXAMPLES_FOLDER = /\/_?(?:examples?|tests?|testdata|fixtures)(?=\/|$)/g;

/** A `source` that is not spelled out. The index follows it only as far as the module's own text tells. */
export const OPEN_SOURCE = /\bsource"?\s*[=:]\s*(?:[^"\s]|"[^"\n]*\$\{)/;
const LOCAL_SOURCE = /source"?\s*[=:]\s*"\./;
/** Lets the scan leave unparsed the many files that neither call a local module nor hold a suppression. */
const MATTERS = new RegExp(`${LOCAL_SOURCE.source}|${OPEN_SOURCE.source}|${IGNORE}`);

/** Which folders hold modules, and which of them call which. From that follow the roots. */
export class ModuleIndex {
  private readonly callees = new Map<string, ReadonlySet<string>>();
  private readonly callers = new Map<string, Set<string>>();
  /** Folders that could not be listed, and stacks too broken to have a unit. They count as roots, so that someone reports them. */
  private readonly broken = new Map<string, readonly Problem[]>();
  private readonly withSuppressions = new Set<string>();
  /** For each Terragrunt unit or stack, the paths that decide what it runs. */
  private readonly decidedBy = new Map<string, ReadonlySet<string>>();
  /** For each stack, the folders that its units would be generated in. */
  private readonly stacks = new Map<string, readonly string[]>();
  /** For each unit whose source is not known, the local modules that it may run. */
  private readonly possibleModules = new Map<string, readonly string[]>();
  private readonly linksByFolder = new Map<string, readonly string[]>();

  constructor(
    private readonly loader: Loader,
    private readonly settings: SettingsFinder,
    private readonly readableFolders: readonly string[],
  ) {}

  /** Takes in a folder and all below it, yielding each. `seen` keeps symbolic links from leading in circles. */
  *scan(top: string, seen = new Set<string>()): Generator<string, void> {
    const pending = [top];
    for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
      const folder = this.loader.files.realPath(next);
      // A link to a folder above would take in everything beside the workspace.
      const leadsUp = folder !== next && next !== top && isInside(folder, next);
      if (seen.has(folder) || leadsUp || this.settings.for(folder).excludes(folder)) continue;
      seen.add(folder);
      const subfolders = this.update(folder).filter((name) => !isSkippedFolder(name));
      pending.push(
        ...subfolders
          .sort()
          .reverse()
          .map((name) => child(folder, name)),
      );
      yield folder;
    }
  }

  /** Reads one folder afresh, and returns the names of the folders in it. */
  update(folder: string): string[] {
    // Its stack has taken it in, and what may have been generated there is only a copy.
    if ([...this.stacks.values()].some((units) => units.includes(folder))) return [];
    this.forget(folder);
    const entries = this.loader.entriesOf(folder);
    if ('message' in entries) {
      this.addBroken(folder, [entries]);
      return [];
    }
    const links = entries.filter(({ isLink }) => isLink).map(({ name }) => child(folder, name));
    if (links.length > 0) this.linksByFolder.set(folder, links);
    const namesOf = (kind: string): string[] => entries.filter((entry) => entry.kind === kind).map(({ name }) => name);
    const files = configurationFiles(namesOf('file'));
    const unit = namesOf('file').includes(TERRAGRUNT_UNIT) ? this.unitAt(folder) : undefined;
    const mayBeOverridden = namesOf('file').some(isOverrideFile);
    if (files.length > 0 || unit)
      this.add(folder, [
        ...files.flatMap((name) => this.calleesIn(folder, child(folder, name), mayBeOverridden)),
        ...(unit?.foldersUsed() ?? []),
      ]);
    if (namesOf('file').includes(TERRAGRUNT_STACK)) this.addStack(folder);
    return namesOf('folder');
  }

  private unitAt(folder: string): Unit | undefined {
    const reading = new Reading(this.loader, folder, this.readableFolders);
    const unit = Unit.from(reading);
    this.decidedBy.set(folder, reading.pathsRead);
    if (unit && !unit.source) this.possibleModules.set(folder, unit.possibleModules());
    if ([...reading.files].some(({ text }) => text.includes(IGNORE))) this.withSuppressions.add(folder);
    return unit;
  }

  private addStack(folder: string): void {
    const reading = new Reading(this.loader, folder, this.readableFolders);
    const units = stackOf(reading).units.flatMap(
      (each) => Unit.at(each.folder, this.loader, this.readableFolders) ?? [],
    );
    for (const unit of units) this.add(unit.config.reading.folder, unit.foldersUsed());
    const problems = units.length > 0 ? [] : [...reading.files].flatMap(syntaxProblems);
    const generated = child(folder, GENERATED_STACK);
    if (problems.length > 0) this.addBroken(generated, problems);
    this.stacks.set(folder, problems.length > 0 ? [generated] : units.map(({ config }) => config.reading.folder));
    this.decidedBy.set(
      folder,
      new Set([reading, ...units.map(({ config }) => config.reading)].flatMap(({ pathsRead }) => [...pathsRead])),
    );
  }

  /** The units and stacks that may run something else once a file has changed. */
  foldersDecidedBy(path: string): string[] {
    return [...this.decidedBy].flatMap(([folder, paths]) => (paths.has(path) ? folder : []));
  }

  /** The units that are not followed, and may run a module or one that calls it. */
  unitsThatMayRun(folder: string): string[] {
    return [...this.possibleModules].flatMap(([unit, modules]) =>
      modules.some((each) => this.reachedFrom(each).includes(folder)) ? unit : [],
    );
  }

  /** A folder, and the units of the stack in it. */
  withStackUnits(folder: string): string[] {
    return [folder, ...(this.stacks.get(folder) ?? [])];
  }

  stacksReading(paths: readonly string[]): string[] {
    return [...this.stacks.keys()].filter((folder) => paths.some((path) => this.decidedBy.get(folder)?.has(path)));
  }

  isTerragrunt(root: string): boolean {
    return this.decidedBy.has(root) || [...this.stacks.values()].some((units) => units.includes(root));
  }

  copyFrom(other: ModuleIndex): void {
    for (const [folder, callees] of other.callees) this.add(folder, callees);
  }

  private add(folder: string, called: Iterable<string>): void {
    const callees = new Set([...called].filter((callee) => callee !== folder));
    this.callees.set(folder, callees);
    for (const callee of callees) this.callers.set(callee, (this.callers.get(callee) ?? new Set<string>()).add(folder));
  }

  private addBroken(folder: string, problems: readonly Problem[]): void {
    this.broken.set(folder, problems);
    this.add(folder, []);
  }

  forget(folder: string): void {
    const units = this.stacks.get(folder) ?? [];
    this.stacks.delete(folder);
    this.decidedBy.delete(folder);
    this.possibleModules.delete(folder);
    for (const unit of units) this.forget(unit);
    for (const callee of this.calleesOf(folder)) this.callers.get(callee)?.delete(folder);
    this.callees.delete(folder);
    this.broken.delete(folder);
    this.withSuppressions.delete(folder);
    this.linksByFolder.delete(folder);
  }

  has(folder: string): boolean {
    return this.callees.has(folder);
  }

  folders(): string[] {
    return [...this.callees.keys()];
  }

  calleesOf(folder: string): ReadonlySet<string> {
    return this.callees.get(folder) ?? new Set();
  }

  /** A folder and those that it calls, however indirectly. */
  reachedFrom(start: string): string[] {
    const found = new Set([start]);
    for (const folder of found) for (const callee of this.calleesOf(folder)) found.add(callee);
    return [...found];
  }

  /** The symbolic links in the folders that have been read. */
  links(): string[] {
    return [...this.linksByFolder.values()].flat();
  }

  hasSuppressions(folder: string): boolean {
    return this.withSuppressions.has(folder);
  }

  problemsOf(folder: string): readonly Problem[] | undefined {
    return this.broken.get(folder);
  }

  isRoot(folder: string): boolean {
    if (!this.has(folder)) return false;
    const callers = [...(this.callers.get(folder) ?? [])];
    if (callers.every((caller) => isOwnExample(caller, folder))) return true;
    if (this.settings.for(folder).environments.has(folder)) return true;
    // In a circle of calls that nothing else enters, the first folder stands in as the root, and reports the circle.
    const above = this.above(folder);
    return above.has(folder) && [...above].every((other) => folder <= other && this.above(other).has(folder));
  }

  /** The roots that are this folder or call it, however indirectly. */
  rootsAbove(folder: string): string[] {
    return [...new Set([folder, ...this.above(folder)])].filter((each) => this.isRoot(each));
  }

  private above(folder: string): Set<string> {
    const found = new Set(this.callers.get(folder));
    for (const caller of found) for (const next of this.callers.get(caller) ?? []) found.add(next);
    return found;
  }

  private calleesIn(folder: string, path: string, mayBeOverridden: boolean): string[] {
    if (!this.loader.mentions(path, MATTERS)) return [];
    const file = this.loader.parsedFile(path);
    if (file?.text.includes(IGNORE)) this.withSuppressions.add(folder);
    if (!file) return [];
    return blocksOfType(file.body, 'module').flatMap((call) => {
      const written = mayBeOverridden ? undefined : literalString(contentsOf(file, call.body), 'source');
      const source = written ?? this.evaluatedSource(folder, call);
      return source !== undefined && parseSource(source).kind === 'local'
        ? this.loader.files.realPath(resolve(folder, source))
        : [];
    });
  }

  private evaluatedSource(folder: string, { labels }: Block): string | undefined {
    const definition = this.loader.module(folder);
    const call = definition?.calls.get(labels[0]?.text ?? '');
    return definition && call && constantArgument({ definition, inputs: () => [NO_INPUTS] }, call, 'source')?.text;
  }
}

/** The caller lies in an examples or tests folder of the module, or of a folder above it. */
function isOwnExample(caller: string, module: string): boolean {
  return [...caller.matchAll(EXAMPLES_FOLDER)].some(({ index, 0: name }) => {
    const owner = caller.slice(0, index);
    return isInside(owner || '/', module) && !isInside(owner + name, module);
  });
}

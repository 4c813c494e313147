import { Budget } from '../expressions/budget';
import type { ReadableFiles } from '../expressions/context';
import { onePath, pathsBetween, restingOnFiles } from '../expressions/functions/file-paths';
import { ancestors, basename, child, dirname, isInside, isInsideAny, relative, resolve } from '../files/paths';
import { FolderFiles } from '../project/folder-files';
import { LIMITS } from '../project/limits';
import type { Loader } from '../project/loader';
import { isStageName, shareStage, stagesIn } from '../project/stages';
import { unreadableFile } from '../syntax/parse';
import type { SourceFile } from '../syntax/tree';
import { TERRAGRUNT_UNIT } from '../terraform/file-kinds';
import type { Place, Problem } from '../terraform/problem';
import { obtain } from '../text/caching';
import { restsOnDefault } from '../values/provenance';
import { derived } from '../values/unknown';
import { type Value } from '../values/value';

/** All that one unit or stack reads, and what goes wrong there. */
export class Reading {
  readonly budget = new Budget(LIMITS.stepsPerRoot);
  /** The files and folders that were looked at, present or not. */
  readonly pathsRead = new Set<string>();
  readonly files = new Set<SourceFile>();
  readonly problems: Problem[] = [];
  /** The folders that a stack would generate, outer ones first, each with the one that it is a copy of. */
  readonly copies = new Map<string, string>();
  /** Git's working tree, or without one the workspace's folder. */
  readonly repository: string;
  /** By their JSON, the var files that `read_tfvars_file()` has read, so that decoding leads back to their entries. */
  readonly encoded = new Map<string, Value>();
  /** The defaults that `get_env()` gave, with nothing in the folder's path to back them. */
  readonly fallbacks = new Set<string>();
  /** Some `get_env()` seems to ask which environment this is. */
  asksForStage = false;
  private readonly guessed = new Set<string>();
  private readonly readable: readonly string[];
  private readonly byFolder = new Map<string, FolderFiles>();

  constructor(
    readonly loader: Loader,
    /** Where the unit or stack lies. */
    readonly folder: string,
    readonly readableFolders: readonly string[],
    /** What to tell such a `get_env()`, in place of the likely answer. */
    readonly environment?: string,
  ) {
    this.repository =
      loader.repositoryAround(folder) ?? readableFolders.find((each) => isInside(each, folder)) ?? folder;
    this.readable = [this.repository, ...readableFolders];
  }

  /** For Terragrunt's own files. Like Terraform's, and unlike what `file()` reads, they may be links to anywhere. */
  mayRead(path: string): boolean {
    return isInsideAny(this.readable, path);
  }

  /** Where the text at a path is kept, which for a stack's copy is the original. */
  original(path: string): string {
    const copy = [...this.copies].findLast(([folder]) => isInside(folder, path));
    return copy ? resolve(copy[1], relative(copy[0], path)) : path;
  }

  exists(wanted: string): boolean {
    const path = this.original(wanted);
    if (!this.mayRead(path)) return false;
    this.pathsRead.add(path);
    const entries = this.loader.entriesOf(dirname(path));
    return !('message' in entries) && entries.some(({ name }) => name === basename(path));
  }

  /** Undefined for a file that is missing or cannot be read. */
  parse(wanted: string): SourceFile | undefined {
    return this.load(wanted, (problem) => void this.note(problem, problem.message));
  }

  /** For the file that makes a unit or a stack, which must not vanish because it cannot be read. */
  parseOwn(wanted: string): SourceFile | undefined {
    return this.load(wanted, ({ file, message }) => unreadableFile(file.path, message));
  }

  private load(wanted: string, ifUnreadable: (problem: Problem) => SourceFile | undefined): SourceFile | undefined {
    const path = this.original(wanted);
    if (!this.mayRead(path)) return undefined;
    this.pathsRead.add(path);
    const loaded = this.loader.file(path);
    const file = loaded && ('problem' in loaded ? ifUnreadable(loaded.problem) : loaded.file);
    if (file) this.files.add(file);
    return file;
  }

  /** The environment that the folder's path names, as `live/staging/eks` does. */
  get stage(): string | undefined {
    const names = relative(this.repository, this.folder).split('/');
    return names.find((name) => stagesIn(name).length > 0) ?? names.find(isStageName);
  }

  /** Tells of a path that is read, in case it rests on a default, as `"${get_env("ENV", "dev")}.yaml"` does. */
  notePath(folder: string, written: Value | undefined): void {
    if (written?.kind === 'string' && restsOnDefault(written))
      this.guessed.add(this.original(resolve(folder, written.value)));
  }

  /** The texts of the files that another run may read in place of those: its neighbours, and its namesakes next door. */
  alternatives(): string[] {
    const { loader, stage = '' } = this;
    const nameOf = (path: string): string => relative(this.repository, path);
    // A file that is named for the unit's own environment is hardly a guess, unless another default has a part in it.
    const doubtful = [...this.guessed].filter(
      (path) => !shareStage(nameOf(path), stage) || [...this.fallbacks].some((text) => nameOf(path).includes(text)),
    );
    const isOtherStages = (path: string): boolean =>
      [stage, nameOf(path)].every((text) => stagesIn(text).length > 0) && !shareStage(nameOf(path), stage);
    const others = doubtful.flatMap((path) => {
      const [folder, name] = [dirname(path), basename(path)];
      const alike = loader.namesIn(folder, 'file').filter((each) => each.endsWith(name.slice(name.lastIndexOf('.'))));
      const nextDoor = loader
        .namesIn(dirname(folder), 'folder')
        .map((each) => child(dirname(folder), `${each}/${name}`));
      return [...alike.map((each) => child(folder, each)), ...nextDoor];
    });
    const unread = others.filter(
      (path) =>
        !this.pathsRead.has(path) && basename(path) !== TERRAGRUNT_UNIT && this.mayRead(path) && !isOtherStages(path),
    );
    for (const path of unread) this.pathsRead.add(path);
    return unread.map((path) => loader.text(path)).filter((text) => typeof text === 'string');
  }

  /** What a file holds whose path is not known. It changes with the path, and with each file that the path may name. */
  anyFileAt(folder: string, path: Value): Value {
    const { start, end } = onePath([path]);
    const files = this.filesFrom(folder);
    // With no known start, it may well come from `find_in_parent_folders()`.
    const above = ancestors(folder)
      .filter((each) => start === '' && this.mayRead(each))
      .flatMap((each) => this.loader.namesIn(this.original(each), 'file').map((name) => child(each, name)));
    const named = [
      ...pathsBetween({ start, end }, [path], files),
      ...above.filter((each) => end !== '' && each.endsWith(end)).map((each) => relative(folder, each)),
    ];
    const others = named.filter((each) => resolve(folder, each) !== child(folder, TERRAGRUNT_UNIT));
    return restingOnFiles(derived('file()', [path]), others, files);
  }

  /** What `file()` sees from one folder. */
  filesFrom(folder: string): ReadableFiles {
    const start = this.original(folder);
    const files = obtain(
      this.byFolder,
      start,
      () => new FolderFiles(this.loader, [start], this.readable, this.pathsRead),
    );
    return {
      read: (path) => files.read(path.startsWith('~') ? path : this.original(resolve(folder, path))),
      matching: (first, last) => files.matching(first, last),
    };
  }

  /** Terragrunt may well be run where more is at hand than here, so what is missing fails no run. */
  note({ file, span }: Place, message: string): void {
    this.problems.push({ kind: 'notice', file, span, message });
  }
}

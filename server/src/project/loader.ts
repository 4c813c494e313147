import { LRUCache } from 'lru-cache';
import type { ReadData } from '../files/data';
import { UnreadableFile, type FileSource, type FolderEntry } from '../files/file-source';
import { MemoryFiles } from '../files/memory-files';
import { basename, child, dirname, isInside } from '../files/paths';
import { ProviderFacts } from '../providers/facts';
import { parseFile } from '../syntax/parse';
import type { Owner, SourceFile } from '../syntax/tree';
import {
  configurationFiles,
  isConfigurationFile,
  isInstalled,
  isSkippedFolder,
  isVarFile,
  isVisibleVarFile,
  workingTreeAround,
} from '../terraform/file-kinds';
import { defineModule, type ModuleDefinition } from '../terraform/module-definition';
import { wholeFile, type Problem } from '../terraform/problem';
import { cached, obtain } from '../text/caching';
import { Descriptions } from './descriptions';
import { LIMITS } from './limits';
import { ModuleCatalog } from './module-catalog';

/** Trees take some twenty times the room of their text, so a monorepo's are not all kept. */
const CACHED_CHARACTERS = 2_000_000;
const CACHED_LISTINGS = 32;

export type Loaded = { readonly file: SourceFile } | { readonly problem: Problem };

/** Reads and parses the modules of one FileSource, and remembers them until told of a change. */
export class Loader {
  readonly catalog: ModuleCatalog;
  readonly descriptions: Descriptions;
  readonly facts: ProviderFacts;
  private readonly modules = new LRUCache<string, ModuleDefinition>({ maxSize: CACHED_CHARACTERS });
  private readonly parsed = new LRUCache<string, SourceFile>({ maxSize: CACHED_CHARACTERS });
  /** One run asks for the same few folders again and again. */
  private readonly listings = new LRUCache<string, readonly FolderEntry[]>({ max: CACHED_LISTINGS });
  private readonly varFiles = new Map<string, readonly string[]>();
  private readonly workingTrees = new Map<string, boolean>();
  private readonly links = new Map<string, string>();

  /** Trees of `sibling`, a loader for another revision, are shared wherever the text is the same. */
  constructor(
    readonly files: FileSource,
    private readonly readData: ReadData,
    private readonly sibling?: Loader,
  ) {
    this.catalog = sibling?.catalog ?? new ModuleCatalog(readData);
    this.facts = sibling?.facts ?? new ProviderFacts(readData);
    this.descriptions = sibling?.descriptions ?? new Descriptions(readData);
  }

  /** A loader for other files, which shares this one's trees. */
  over(files: FileSource): Loader {
    return new Loader(files, this.readData, this);
  }

  /** A loader for the same files, but with other texts in some. */
  withTexts(texts: Iterable<readonly [path: string, text: string]>): Loader {
    return Object.assign(this.over(new MemoryFiles(texts, this.files)), { varFiles: this.varFiles });
  }

  /** Forgets a file, or a folder and all below it. */
  invalidate(path: string): void {
    const parent = dirname(path);
    this.listings.clear();
    if (basename(path) === '.git') this.workingTrees.clear();
    // A path with no extension is most likely a folder, which may have come with var files in it.
    const mayAddVarFile = isVarFile(path) || !basename(path).includes('.');
    for (const [top, paths] of this.varFiles) if (mayAddVarFile && !paths.includes(path)) this.varFiles.delete(top);
    for (const known of [...this.parsed.keys()]) if (isInside(path, known)) this.parsed.delete(known);
    for (const folder of [...this.modules.keys()])
      if (folder === parent || isInside(path, folder)) this.modules.delete(folder);
  }

  /** Whether a path may no longer hold what was read from it. */
  isStale(path: string): boolean {
    return this.parsed.get(path)?.text !== this.read(path);
  }

  /** The symbolic links through which a file has been read. */
  linksTo(path: string): string[] {
    return [...this.links].filter(([, target]) => isInside(path, target)).map(([link]) => link);
  }

  /** Undefined when the folder is missing or holds no Terraform file. */
  module(folder: string): ModuleDefinition | undefined {
    const known = this.modules.get(folder);
    if (known) return known;
    const owner = ownerByPlace(folder);
    const loaded = configurationFiles(this.namesIn(folder, 'file')).flatMap(
      (name) => this.file(child(folder, name), owner) ?? [],
    );
    if (loaded.length === 0) return undefined;
    const files = loaded.flatMap((each) => ('file' in each ? [each.file] : []));
    const problems = loaded.flatMap((each) => ('problem' in each ? [each.problem] : []));
    const definition = defineModule(folder, owner, files, problems);
    this.modules.set(folder, definition, weightOf(files.reduce((sum, file) => sum + file.text.length, 0)));
    return definition;
  }

  /** Parses a module's files one step at a time, as far as they can be kept for `module`. */
  *parseAhead(folder: string): Generator<void, void> {
    if (this.modules.get(folder)) return;
    let characters = 0;
    for (const name of configurationFiles(this.namesIn(folder, 'file'))) {
      characters += this.parsedFile(child(folder, name))?.text.length ?? 0;
      if (characters > CACHED_CHARACTERS / 2) return;
      yield;
    }
  }

  /** Undefined when there is no such file. */
  file(path: string, owner = ownerByPlace(path)): Loaded | undefined {
    const known = this.parsed.get(path);
    if (known) return { file: known };
    const text = this.text(path);
    if (typeof text !== 'string') return text && { problem: text };
    const real = this.files.realPath(path);
    if (real !== path) this.links.set(path, real);
    const shared = this.sibling?.parsed.get(path);
    const file = shared?.text === text ? shared : parseFile(path, text, owner);
    this.parsed.set(path, file, weightOf(text.length));
    return { file };
  }

  /** For a caller to whom a file that cannot be read is as good as missing. */
  parsedFile(path: string): SourceFile | undefined {
    const loaded = this.file(path);
    return loaded && 'file' in loaded ? loaded.file : undefined;
  }

  text(path: string): string | Problem | undefined {
    return this.parsed.get(path)?.text ?? this.read(path);
  }

  /** Whether a file's text has a pattern. It parses nothing, and asks no parsed file twice. */
  mentions(path: string, pattern: RegExp): boolean {
    const file = this.parsed.get(path);
    if (file) return obtain(patternsIn(file), pattern, () => pattern.test(file.text));
    const text = this.read(path);
    return typeof text === 'string' && pattern.test(text);
  }

  private read(path: string): string | Problem | undefined {
    try {
      return this.files.read(path);
    } catch (error) {
      return unreadable(path, error);
    }
  }

  /** Null when there is no such file, undefined when it cannot be read. */
  bytes(path: string): Uint8Array | null | undefined {
    try {
      return this.files.bytes(path) ?? null;
    } catch (error) {
      if (error instanceof UnreadableFile) return undefined;
      throw error;
    }
  }

  entriesOf(folder: string): readonly FolderEntry[] | Problem {
    try {
      return obtain<string, readonly FolderEntry[]>(this.listings, folder, () => this.files.list(folder) ?? []);
    } catch (error) {
      return unreadable(folder, error);
    }
  }

  /** The top of git's working tree. A baseline has none of its own, and takes that of the working files. */
  repositoryAround(folder: string): string | undefined {
    if (this.sibling) return this.sibling.repositoryAround(folder);
    const isListed = (path: string): boolean =>
      (['file', 'folder'] as const).some((kind) => this.namesIn(dirname(path), kind).includes(basename(path)));
    return workingTreeAround(folder, (path) => obtain(this.workingTrees, dirname(path), () => isListed(path)));
  }

  /** The files below a folder, nearest first. It follows no link to a folder, which could lead in a circle. */
  filesBelow(top: string, most = Infinity): string[] {
    const [folders, files]: [string[], string[]] = [[top], []];
    for (const folder of folders) {
      const entries = this.entriesOf(folder);
      for (const { name, kind } of 'message' in entries ? [] : entries) {
        const path = child(folder, name);
        if (kind === 'file') files.push(path);
        else if (!isSkippedFolder(name) && folders.length < most && this.files.realPath(path) === path)
          folders.push(path);
      }
    }
    return files;
  }

  varFilesBelow(top: string): readonly string[] {
    return obtain(this.varFiles, top, () =>
      this.filesBelow(top, LIMITS.foldersSearched).filter((path) => isVisibleVarFile(basename(path))),
    );
  }

  holdsModule(folder: string): boolean {
    return this.namesIn(folder, 'file').some(isConfigurationFile);
  }

  /** Empty for a folder that cannot be listed, which the scan reports. */
  namesIn(folder: string, kind: FolderEntry['kind']): string[] {
    const entries = this.entriesOf(folder);
    return 'message' in entries ? [] : entries.filter((entry) => entry.kind === kind).map((entry) => entry.name);
  }
}

const patternsIn = cached<SourceFile, Map<RegExp, boolean>>(() => new Map());

function ownerByPlace(path: string): Owner {
  return isInstalled(path) ? 'installed' : 'user';
}

function unreadable(path: string, error: unknown): Problem {
  if (!(error instanceof UnreadableFile)) throw error;
  return { kind: 'unreadable', ...wholeFile(path), message: error.sentence };
}

/** The cache refuses an entry that weighs nothing or more than all it holds, and the newest must always stay. */
function weightOf(characters: number): { size: number } {
  return { size: Math.min(characters + 1, CACHED_CHARACTERS) };
}

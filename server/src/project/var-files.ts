import type { Attribute, SourceFile } from '../syntax/tree';
import type { Declared } from '../terraform/declarations';
import { automaticVarFiles } from '../terraform/file-kinds';
import type { Loader } from './loader';
import { syntaxProblems } from '../terraform/module-definition';
import { child } from '../files/paths';
import { wholeFile, type Problem } from '../terraform/problem';

/** The var files of one run, in Terraform's order: the automatic ones, then those given. The last to set a name wins. */
export class VarFiles {
  readonly files: SourceFile[] = [];
  readonly problems: Problem[] = [];
  private readonly entries = new Map<string, Declared<Attribute>>();
  private gap: 'doubtful' | 'hidden' | undefined;

  constructor(loader: Loader, root: string, given: readonly string[]) {
    const automatic = automaticVarFiles(loader.namesIn(root, 'file')).map((name) => child(root, name));
    for (const path of [...automatic, ...given]) {
      const missing: Problem = { kind: 'unreadable', ...wholeFile(path), message: 'This var file does not exist.' };
      const loaded = loader.file(path) ?? { problem: missing };
      if ('file' in loaded) this.add(loaded.file);
      else {
        // It may set anything, so nothing weaker can be trusted.
        this.entries.clear();
        this.gap ??= 'hidden';
        this.problems.push(loaded.problem);
      }
    }
  }

  private add(file: SourceFile): void {
    this.files.push(file);
    this.problems.push(...syntaxProblems(file));
    if (file.body.damaged) this.gap = 'doubtful';
    for (const node of file.body.attributes) this.entries.set(node.name.text, { file, node });
  }

  /** With no entry in sight, one may still be in half-typed text (`'doubtful'`) or an unreadable file (`'hidden'`). */
  entryFor(variable: string): Declared<Attribute> | 'doubtful' | 'hidden' | undefined {
    return this.entries.get(variable) ?? this.gap;
  }
}

// Puts the files of our descriptions of known modules together. docs/module-descriptions.md has the format.
import { jsonReader, missingData, type ReadData } from '../files/data';
import { resolve } from '../files/paths';
import { parseFile } from '../syntax/parse';
import type { SourceFile } from '../syntax/tree';
import { defineModule, type ModuleDefinition } from '../terraform/module-definition';
import { DESCRIPTION_PREFIX } from '../terraform/problem';
import { obtain } from '../text/caching';

const PARTS = 'modules/parts.json';

/** A file that a description has beside its main.tf. */
interface Part {
  /** From the description's folder. */
  readonly file: string;
  /** It is read only for a call that sets one of these, so that other calls pay nothing for it. */
  readonly forInputs?: readonly string[];
}

/** By the description's folder, overrides last. */
type Parts = Readonly<Record<string, readonly Part[]>>;

export class Descriptions {
  private parts: Parts | undefined;
  private readonly files = new Map<string, SourceFile | null>();
  private readonly definitions = new Map<string, ModuleDefinition | null>();

  constructor(private readonly readData: ReadData) {}

  /** `folder` is below `data/`. `isSet` says whether the call sets an input. */
  definition(folder: string, isSet: (input: string) => boolean): ModuleDefinition | undefined {
    const paths = this.pathsOf(folder, isSet);
    const found = obtain(this.definitions, paths.join(), () => {
      const files = paths.map((path) => this.file(path));
      return files.every((file) => file !== null) ? defineModule(folder, 'described', files, []) : null;
    });
    return found ?? undefined;
  }

  /** Below `data/`, in loading order. */
  pathsOf(folder: string, isSet: (input: string) => boolean): string[] {
    this.parts ??= jsonReader(this.readData)<Parts>(PARTS) ?? missingData(PARTS);
    const parts = (this.parts[folder] ?? []).filter(({ forInputs }) => forInputs?.some(isSet) ?? true);
    return ['main.tf', ...parts.map(({ file }) => file)].map((file) => resolve(folder, file));
  }

  private file(path: string): SourceFile | null {
    return obtain(this.files, path, () => {
      const text = this.readData(path);
      return text === undefined ? null : parseFile(DESCRIPTION_PREFIX + path, text, 'described');
    });
  }
}

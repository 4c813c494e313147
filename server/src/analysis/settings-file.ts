import { parseTree, printParseErrorCode, type Node as JsonNode, type ParseError } from 'jsonc-parser';
import picomatch from 'picomatch';
import { dirname, relative, resolve } from '../files/paths';
import type { ModuleSetting } from '../project/module-resolver';
import type { Environment } from '../project/root';
import { SEVERITIES } from '../rules/rule';
import type { Problem } from '../terraform/problem';
import { suggestion } from '../text/spelling';
import type { InputProblem, Severity } from './results';

/** What a `.steadyplan.json` says. */
export interface Settings {
  /** Absent where there is no such file. */
  readonly path?: string;
  readonly rules: ReadonlyMap<string, Severity | 'off'>;
  readonly excludes: (path: string) => boolean;
  /** By the root's folder. */
  readonly environments: ReadonlyMap<string, readonly Environment[]>;
  readonly modules: readonly ModuleSetting[];
  readonly problems: readonly Problem[];
}

export const NO_SETTINGS: Settings = {
  rules: new Map(),
  excludes: () => false,
  environments: new Map(),
  modules: [],
  problems: [],
};

const LEVELS = [...SEVERITIES, 'off'] as const;
const NOT_JSON = 'This is not valid JSON';

/** What any editor for JSON reports too. */
export function isJsonSyntaxError({ kind, message }: InputProblem): boolean {
  return kind === 'configuration' && message.startsWith(NOT_JSON);
}

/** A wrong entry is reported and left out; the rest still counts. */
export function parseSettings(path: string, text: string, ruleIds: readonly string[]): Settings {
  return { ...new SettingsReader({ path, text, owner: 'user' }, ruleIds).read(), path };
}

class SettingsReader {
  private readonly problems: Problem[] = [];
  private readonly folder: string;

  constructor(
    private readonly file: Problem['file'],
    private readonly ruleIds: readonly string[],
  ) {
    this.folder = dirname(file.path);
  }

  read(): Settings {
    const top = this.fieldsOf(this.parse(), 'The configuration', [
      '$schema',
      'version',
      'rules',
      'exclude',
      'roots',
      'modules',
    ]);
    const version = top.get('version');
    if (version && version.value !== 1) {
      this.reject(version, 'This release of Steadyplan reads "version": 1 only, so the file is not used.');
      return { ...NO_SETTINGS, problems: this.problems };
    }
    this.stringOf(top.get('$schema'), '"$schema"');
    return {
      rules: this.rules(top.get('rules')),
      excludes: this.excludes(top.get('exclude')),
      environments: this.roots(top.get('roots')),
      modules: this.modules(top.get('modules')),
      problems: this.problems,
    };
  }

  private parse(): JsonNode | undefined {
    const errors: ParseError[] = [];
    try {
      const tree = parseTree(this.file.text, errors, { allowTrailingComma: true, allowEmptyContent: true });
      const [first] = errors;
      if (!first) return tree;
      const cause = printParseErrorCode(first.error)
        .replace(/\B[A-Z]/g, ' $&')
        .toLowerCase();
      this.reject(first, `${NOT_JSON} (${cause}), so the file is not used.`);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      this.reject({ offset: 0, length: 0 }, 'This JSON is nested too deeply, so the file is not used.');
    }
    return undefined;
  }

  private rules(node: JsonNode | undefined): Settings['rules'] {
    const rules = new Map<string, Severity | 'off'>();
    for (const [id, value] of this.fieldsOf(node, '"rules"', this.ruleIds)) {
      const level = LEVELS.find((each) => each === value.value);
      if (level) rules.set(id, level);
      else this.reject(value, `A rule's level must be one of ${LEVELS.map((each) => `"${each}"`).join(', ')}.`);
    }
    return rules;
  }

  private excludes(node: JsonNode | undefined): Settings['excludes'] {
    const globs = this.stringsOf(node, '"exclude"').map((glob) => glob.replace(/^\.?\/|\/$/g, '') || '**');
    if (globs.length === 0) return NO_SETTINGS.excludes;
    // Excluding a folder excludes what is in it.
    const matches = picomatch([...globs, ...globs.map((glob) => `${glob}/**`)], {
      dot: true,
      nonegate: true,
      noextglob: true,
    });
    return (path) => matches(relative(this.folder, path));
  }

  private roots(node: JsonNode | undefined): Settings['environments'] {
    const roots = new Map<string, Environment[]>();
    for (const [root, value] of this.fieldsOf(node, '"roots"')) {
      const listed = this.fieldsOf(value, 'A root', ['environments']).get('environments');
      const environments = [...this.fieldsOf(listed, '"environments"')].map(([name, each]) =>
        this.environment(name, each),
      );
      if (listed) roots.set(resolve(this.folder, root), environments);
    }
    return roots;
  }

  private environment(name: string, node: JsonNode): Environment {
    const fields = this.fieldsOf(node, 'An environment', ['varFiles', 'variables', 'workspace', 'complete', 'state']);
    const variables = [...this.fieldsOf(fields.get('variables'), '"variables"')].map(([variable, value]) => [
      variable,
      this.stringOf(value, "A variable's value") ?? '',
    ]);
    const complete = fields.get('complete');
    if (complete && complete.type !== 'boolean') this.reject(complete, '"complete" must be true or false.');
    const state = this.stringOf(fields.get('state'), '"state"');
    return {
      name,
      varFiles: this.stringsOf(fields.get('varFiles'), '"varFiles"').map((path) => resolve(this.folder, path)),
      workspace: this.stringOf(fields.get('workspace'), '"workspace"'),
      isComplete: complete?.value === true,
      ...(state && { state: resolve(this.folder, state) }),
      ...(variables.length > 0 && { variables: Object.fromEntries(variables) }),
    };
  }

  private modules(node: JsonNode | undefined): ModuleSetting[] {
    return [...this.fieldsOf(node, '"modules"')].map(([source, value]) => {
      const fields = this.fieldsOf(value, 'A module', ['path', 'sameAs']);
      const path = this.stringOf(fields.get('path'), '"path"');
      return {
        source,
        path: path && resolve(this.folder, path),
        sameAs: this.stringOf(fields.get('sameAs'), '"sameAs"'),
      };
    });
  }

  private stringOf(node: JsonNode | undefined, what: string): string | undefined {
    if (node && node.type !== 'string') this.reject(node, `${what} must be a string.`);
    return node?.type === 'string' ? String(node.value) : undefined;
  }

  private fieldsOf(node: JsonNode | undefined, what: string, allowed?: readonly string[]): Map<string, JsonNode> {
    const fields = new Map<string, JsonNode>();
    if (node && node.type !== 'object') this.reject(node, `${what} must be an object.`);
    for (const property of node?.type === 'object' ? (node.children ?? []) : []) {
      const [key, value] = property.children ?? [];
      if (!key || !value) continue;
      const name = String(key.value);
      if (!allowed || allowed.includes(name)) fields.set(name, value);
      else {
        const hint = suggestion(name, allowed) || ` It can have: ${allowed.join(', ')}.`;
        this.reject(key, `${what} has no ${JSON.stringify(name)}.${hint}`);
      }
    }
    return fields;
  }

  private stringsOf(node: JsonNode | undefined, what: string): string[] {
    if (!node) return [];
    const items = node.type === 'array' ? (node.children ?? []) : undefined;
    if (items?.every((item) => item.type === 'string')) return items.map((item) => String(item.value));
    this.reject(node, `${what} must be a list of strings.`);
    return [];
  }

  private reject({ offset, length }: { offset: number; length: number }, message: string): void {
    this.problems.push({
      kind: 'configuration',
      file: this.file,
      span: { start: offset, end: offset + length },
      message,
    });
  }
}

/** The severity of a finding that has its `own` unless the settings name its rule. */
export function severityUnder(levels: Settings['rules'], rule: string, own: Severity): Severity | 'off' {
  return levels.get(rule) ?? own;
}

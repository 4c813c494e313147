// A map that is keyed by `terraform.workspace`, or by a variable such as `var.env`, lists a root's environments.
import { NO_ENVIRONMENT } from '.';
import { siteOf } from '../../expressions/context';
import { evaluate } from '../../expressions/evaluate';
import { Evaluation, type Project } from '../../instances/evaluation';
import { mayHoldGroups } from '../../pools/group-inputs';
import type { Environment } from '../../project/root';
import { namesEnvironment } from '../../project/stages';
import type { Expression, Node, SourceFile } from '../../syntax/tree';
import { calledName, nodesAt, nodesIn, stringsIn } from '../../syntax/walk';
import { literalString, repetitionIn } from '../../terraform/declarations';
import { SETTINGS_FILE } from '../../terraform/file-kinds';
import type { ModuleDefinition } from '../../terraform/module-definition';
import { referencesIn } from '../../terraform/reference';
import { cached, obtain } from '../../text/caching';
import { termOf } from '../../values/term';
import { isMapping, type Value } from '../../values/value';

/** A larger map is a table of something else. */
const MAX_ENVIRONMENTS = 24;

const TESTING_FUNCTIONS = ['contains', 'strcontains', 'startswith', 'endswith'];
const START_OF_TEST = new RegExp(`[=!]=|(?:${TESTING_FUNCTIONS.join('|')}) *\\(`, 'g');

/** One place where a map is read under a key that rests on the selector. */
interface Reading {
  readonly file: SourceFile;
  readonly collection: Expression;
  readonly key: Expression;
  /** Another key need not be an error. */
  readonly mayBeSkipped: boolean;
  /** And it then gets another value, where a block that is left out gets none. */
  readonly hasFallback: boolean;
}

/** By the workspace; or failing that, and with `triesVariables`, by a variable that no file sets. */
export function selectedBy(project: Project, triesVariables: boolean): Environment[] {
  const { definition } = project.tree.root;
  if (!mayHoldGroups(project.tree)) return [];
  const byWorkspace = environmentsBy(project, 'terraform.workspace', (name, workspace) => ({
    name,
    varFiles: [],
    workspace,
  }));
  if (byWorkspace.length > 0 || !triesVariables) return byWorkspace;
  const variable = [...definition.variables.values()].find(({ name }) => namesEnvironment(name));
  if (!variable || project.root.inputsIn(NO_ENVIRONMENT).entryFor(variable.name)) return [];
  const usual = literalString(variable.contents, 'default');
  // With a default, the root may only ever be run with that.
  const doubt =
    usual === undefined ? undefined : `the values of ${variable.key} are a guess, which ${SETTINGS_FILE} can settle`;
  const make = (name: string, value: string): Environment => ({
    name,
    varFiles: [],
    variables: { [variable.name]: value },
    doubt,
  });
  return environmentsBy(project, variable.key, make, usual);
}

function environmentsBy(
  project: Project,
  selector: string,
  make: (name: string, value: string) => Environment,
  usual = 'default',
): Environment[] {
  const { definition } = project.tree.root;
  const selects = restsOn(selector, definition);
  const readings = definition.files.flatMap(readingsIn).filter(({ key }) => selects(key));
  if (readings.length === 0) return [];
  const probe = (environment: Environment, file: SourceFile, node: Expression): Value => {
    const { root } = new Evaluation({ ...project, memories: new Map() }, environment);
    return root.evaluation.named(selector, siteOf(root.contextIn(file), node), () =>
      evaluate(node, root.contextIn(file)),
    );
  };
  const found = readings.map(({ file, collection, key, mayBeSkipped, hasFallback }) => {
    const map = probe(NO_ENVIRONMENT, file, collection);
    const names = isMapping(map) && map.entries.size <= MAX_ENVIRONMENTS ? [...map.entries.keys()] : [];
    // As with `trimprefix(terraform.workspace, "shop-")`, the selector may have more to it than the key.
    const prefixes = [...stringsBehind(key, definition), ''];
    return {
      mayBeSkipped,
      hasFallback,
      names,
      value: (name: string) =>
        prefixes
          .map((prefix) => prefix + name)
          .find((value) => termOf(probe(make(name, value), file, key)) === JSON.stringify(name)),
    };
  });
  const strict = found.filter(({ mayBeSkipped, names }) => !mayBeSkipped && names.length > 0);
  const values = new Map<string, string | undefined>();
  for (const { names, value } of strict.length > 0 ? strict : found)
    for (const name of names) if (!values.has(name)) values.set(name, value(name));
  const known = [...values].flatMap(([name, value]) => (value === undefined ? [] : make(name, value)));
  // Where any value goes, those that are tested for, and one for all the rest, have to be tried as well.
  const tested = (): string[] =>
    definition.files.flatMap(testsIn).filter(selects).flatMap(stringsIn).filter(isWholeName);
  const others = strict.length > 0 ? [] : [...new Set([...tested(), usual])].filter((name) => !values.has(name));
  if (known.length === 0 || known.length < values.size) return [];
  const all = [...known, ...others.map((name) => make(name, name))];
  const takesAnyName = found.every(({ hasFallback, names }) => hasFallback || names.length === 0);
  return takesAnyName ? all.map((each) => ({ ...each, hasFallback: true })) : all;
}

/** Unlike `pr-`, which is only how some names start. */
function isWholeName(text: string): boolean {
  return !/^[-_.]|[-_.]$/.test(text);
}

/** Whether an expression names the selector, or a local that only hands it on. */
function restsOn(selector: string, { locals }: ModuleDefinition): (node: Node) => boolean {
  const answers = new Map<string, boolean>();
  const handsOn = (name: string): boolean =>
    obtain(answers, name, () => {
      answers.set(name, false);
      const local = locals.get(name);
      const isPlain = (node: Node): boolean => node.kind !== 'object' && !(local && readingAt(node, local.file));
      return local !== undefined && nodesIn(local.node).every(isPlain) && selects(local.node);
    });
  const selects = (node: Node): boolean =>
    referencesIn(node).some(({ key, kind, name }) => key === selector || (kind === 'local' && handsOn(name)));
  return selects;
}

const readingsIn = cached((file: SourceFile): Reading[] =>
  nodesAround(/[\w\])}] *\[(?![\d*])|\blookup *\(/g, file).flatMap((node) => readingAt(node, file) ?? []),
);

const testsIn = cached((file: SourceFile): Node[] =>
  nodesAround(START_OF_TEST, file).filter(
    (node) =>
      (node.kind === 'binary' && ['==', '!='].includes(node.operator)) ||
      (node.kind === 'call' && TESTING_FUNCTIONS.includes(calledName(node))),
  ),
);

/** Searching the text costs far less than walking every tree. */
function nodesAround(pattern: RegExp, { text, body }: SourceFile): Node[] {
  return [...new Set([...text.matchAll(pattern)].flatMap((match) => nodesAt(body, match.index + match[0].length)))];
}

function readingAt(node: Node, file: SourceFile): Reading | undefined {
  const isLookup = node.kind === 'call' && calledName(node) === 'lookup';
  const isIndex = node.kind === 'index' && node.key.kind !== 'literal';
  const [collection, key, fallback] = isIndex ? [node.collection, node.key] : isLookup ? node.args : [];
  if (!collection || !key) return undefined;
  const around = nodesAt(file.body, node.start);
  const hasFallback = fallback !== undefined || around.some(hasOtherWay);
  return { file, collection, key, hasFallback, mayBeSkipped: hasFallback || around.some(isRepeated) };
}

function hasOtherWay(node: Node): boolean {
  return node.kind === 'call' ? ['try', 'can'].includes(calledName(node)) : node.kind === 'conditional';
}

function isRepeated(node: Node): boolean {
  return node.kind === 'block' ? repetitionIn(node) !== undefined : node.kind === 'for';
}

/** In an expression, and in the locals that it names. */
function stringsBehind(node: Node, { locals }: ModuleDefinition): string[] {
  const named = referencesIn(node).flatMap(({ kind, name }) =>
    kind === 'local' ? (locals.get(name)?.node ?? []) : [],
  );
  return [node, ...named].flatMap(stringsIn).filter((text) => /\w[-_]$/.test(text));
}

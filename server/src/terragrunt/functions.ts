// Terragrunt's own functions. Any other, such as `run_cmd`, is unknown: the same for the same arguments, and never run.
import { ofText, plain, refuse, type Definition } from '../expressions/functions/definition';
import { onePath } from '../expressions/functions/file-paths';
import { encodeJson } from '../expressions/functions/json';
import { ancestors, basename, child, dirname, normalize, relative, resolve } from '../files/paths';
import { isStageName, namesEnvironment, shareStage } from '../project/stages';
import { TERRAGRUNT_UNIT } from '../terraform/file-kinds';
import { markDeeply } from '../values/provenance';
import { Mark, SECRET } from '../values/trace';
import { ANY, STRING } from '../values/types';
import { outOfSight } from '../values/unknown';
import { isWhollyKnown, knownText, string, type Value } from '../values/value';
import { varFileValues, type Config } from './config';
import type { Reading } from './reading';

const OPTIONAL_TEXT = { parameters: [], rest: STRING, returns: STRING };

export function terragruntFunction(name: string, config: Config): Definition | undefined {
  return Object.hasOwn(DEFINITIONS, name) ? DEFINITIONS[name]?.(config) : undefined;
}

const DEFINITIONS: Readonly<Record<string, (config: Config) => Definition>> = {
  get_terragrunt_dir: ({ position }) => constant(position.folder),
  get_original_terragrunt_dir: ({ reading }) => constant(reading.folder),
  get_parent_terragrunt_dir: (config) => aboutInclude(config, (parent) => parent),
  path_relative_to_include: (config) => aboutInclude(config, (parent, own) => relative(parent, own)),
  path_relative_from_include: (config) => aboutInclude(config, (parent, own) => relative(own, parent)),
  get_repo_root: ({ reading }) => constant(reading.repository),
  get_path_from_repo_root: ({ reading, position }) => constant(relative(reading.repository, position.folder)),
  get_path_to_repo_root: ({ reading, position }) => constant(relative(position.folder, reading.repository)),
  find_in_parent_folders: ({ reading, position }) =>
    plain<string[]>(OPTIONAL_TEXT, ([name = TERRAGRUNT_UNIT, fallback]) => {
      const candidates = ancestors(dirname(position.folder)).map((folder) => resolve(folder, name));
      return candidates.find((path) => reading.exists(path)) ?? fallback ?? refuse(`no folder above has ${name}`);
    }),
  read_terragrunt_config: (config) => ({
    parameters: [STRING],
    rest: ANY,
    nullableFrom: 1,
    needs: 'nothing',
    picks: true,
    pathEnds: onePath,
    run([written, fallback], call) {
      if (written?.kind !== 'string') return call.unknown();
      const path = resolve(config.position.folder, written.value);
      const found = config.readConfig(path) ?? config.readConfig(child(path, TERRAGRUNT_UNIT));
      return found ?? fallback ?? refuse('there is no such file');
    },
  }),
  read_tfvars_file: ({ reading, position }) => ({
    ...ofText((path, call) => {
      const file = reading.parse(resolve(position.folder, path)) ?? refuse('there is no such file');
      const values = varFileValues(file, reading, position);
      if (!isWhollyKnown(values) || file.errors.length > 0) return call.unknown();
      reading.encoded.set(encodeJson(values), values);
      return encodeJson(values);
    }),
    pathEnds: onePath,
  }),
  sops_decrypt_file: () => ({ ...ofText((_path, call) => markDeeply(call.unknown(), SECRET)), pathEnds: onePath }),
  get_env: ({ reading }) => ({
    parameters: [STRING],
    rest: STRING,
    returns: STRING,
    needs: 'everything',
    picks: true,
    run([written, fallback]) {
      const name = knownText(written) ?? '';
      const likely = likelyVariable(name, fallback, reading);
      return likely ? markDeeply(likely, Mark.rootDefault) : { ...outOfSight(`get_env("${name}")`), type: STRING };
    },
  }),
  mark_as_read: () => ofText((path) => path),
  // Terraform's own are left unknown on absolute paths, which only Terragrunt's functions make known.
  basename: () => ofText((path) => basename(path.replace(/\/+$/, '')) || (path ? '/' : '.')),
  dirname: () => ofText((path) => normalize(path.slice(0, path.lastIndexOf('/') + 1))),
  abspath: ({ reading }) => ofText((path) => resolve(reading.folder, path)),
};

/** A unit under `staging/` is most likely run with ENVIRONMENT=staging, whatever a shared file falls back on. */
function likelyVariable(name: string, fallback: Value | undefined, reading: Reading): Value | undefined {
  const { stage, environment } = reading;
  const usual = knownText(fallback);
  if (namesEnvironment(name) || isStageName(usual ?? '')) {
    reading.asksForStage = true;
    if (environment !== undefined) return string(environment);
  }
  if (stage !== undefined && usual !== undefined && shareStage(usual, stage)) return fallback;
  if (stage !== undefined && namesEnvironment(name)) return string(stage);
  if (usual) reading.fallbacks.add(usual);
  return fallback;
}

function constant(text: string): Definition {
  return plain({ parameters: [] }, () => text);
}

/** The include that is meant is the file itself if it is included, or else the only one, or the one that is named. */
function aboutInclude(config: Config, answer: (parent: string, own: string) => string): Definition {
  const { position } = config;
  return plain<string[]>(OPTIONAL_TEXT, ([name], call) => {
    if (position.includer) return answer(config.folder, position.folder);
    const { includes } = config;
    if (includes.length === 0) return answer(position.folder, position.folder);
    const include =
      includes.find(({ label }) => includes.length === 1 || label === name) ?? refuse('it names none of the includes');
    return include.config ? answer(include.config.folder, position.folder) : call.unknown();
  });
}

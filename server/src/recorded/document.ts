// Tells what a file that Terraform wrote is, and refuses what we cannot use. No message quotes it: it holds secrets.

/** The message names the cause and what to run, as a sentence. */
export class RecordError extends Error {}

export type Json = null | boolean | number | string | readonly Json[] | JsonObject;
export interface JsonObject {
  readonly [key: string]: Json | undefined;
}

export type DocumentKind = 'plan' | 'shown-state' | 'pulled-state';

const COMMANDS = {
  plan: 'Run "terraform plan -out=tfplan", then "terraform show -json tfplan".',
  state: 'Run "terraform state pull", or "terraform show -json".',
};
const SHOWN_MAJORS = ['0', '1'];
const STATE_VERSION = 4;

export function isObject(json: unknown): json is JsonObject {
  return typeof json === 'object' && json !== null && !Array.isArray(json);
}

export function objectsIn(json: Json | undefined): JsonObject[] {
  return Array.isArray(json) ? json.filter(isObject) : [];
}

/** Throws RecordError. */
export function parseDocument(text: string, wanted: 'plan' | 'state'): { kind: DocumentKind; json: JsonObject } {
  const refuse = (cause: string): never => {
    throw new RecordError(`${cause}. ${COMMANDS[wanted]}`);
  };
  const json = parsed(text) ?? refuse(whyNotJson(text));
  if ('encrypted_data' in json) refuse('It is encrypted, and only OpenTofu has the key');
  if ('@level' in json) refuse(STREAM);
  const kind = kindOf(json) ?? refuse('It is JSON, but neither a plan nor a state');
  if ((kind === 'plan') !== (wanted === 'plan'))
    refuse(`It is a ${kind === 'plan' ? 'plan' : 'state'}, not a ${wanted}`);
  if (kind === 'pulled-state' && 'backend' in json) refuse('It only names the backend that keeps the state');
  if (kind === 'pulled-state' && Number(json.version) < STATE_VERSION)
    refuse('Its format is from before Terraform 0.12');
  const isNewer =
    kind === 'pulled-state'
      ? json.version !== STATE_VERSION
      : !SHOWN_MAJORS.includes(String(json.format_version).split('.')[0] ?? '');
  if (isNewer) throw new RecordError('Its format is newer than this release of Steadyplan reads. Update Steadyplan.');
  if (json.errored === true) refuse('Planning ended in an error, so the plan is incomplete; mend that error first');
  return { kind, json };
}

/** By its first keys alone, which Terraform and OpenTofu always write in one order. It may be huge, or half written. */
export function isRecord(text: string): boolean {
  return /^\s*\{\s*"(?:format_version|version":\s*\d+,\s*"(?:terraform_version|serial))"/.test(text);
}

const STREAM = 'It is the log that "plan -json" prints, which has no values';

function parsed(text: string): JsonObject | undefined {
  try {
    const json: unknown = JSON.parse(text);
    return isObject(json) ? json : undefined;
  } catch {
    return undefined;
  }
}

function whyNotJson(text: string): string {
  const start = text.slice(0, 200).trimStart();
  if (start === '') return 'It is empty';
  if (start.startsWith('PK')) return 'It is a binary plan, which only Terraform can read';
  if (start.includes('\0')) return 'It is UTF-16 or binary, where UTF-8 is needed';
  if (/^\{\s*"@level"/.test(start)) return STREAM;
  return start.startsWith('{') ? 'Its JSON is cut short or damaged' : 'It is not the JSON of a plan or a state';
}

function kindOf(json: JsonObject): DocumentKind | undefined {
  if (typeof json.format_version !== 'string')
    return typeof json.version === 'number' && ['lineage', 'serial', 'backend'].some((key) => key in json)
      ? 'pulled-state'
      : undefined;
  if (['planned_values', 'resource_changes', 'configuration', 'errored'].some((key) => key in json)) return 'plan';
  // An empty state has nothing but its format. Other commands, such as `validate -json`, have one too.
  return 'values' in json || Object.keys(json).every((key) => key.endsWith('_version')) ? 'shown-state' : undefined;
}

/** A recorded path. A set's element is named by its whole value, so the path ends at the set. */
export function stepsUpToSet(keys: readonly (Json | undefined)[]): (string | number)[] {
  const end = keys.findIndex((key) => typeof key !== 'string' && typeof key !== 'number');
  return (end === -1 ? keys : keys.slice(0, end)) as (string | number)[];
}

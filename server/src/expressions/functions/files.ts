import { isIdentifier } from '../../syntax/native/characters';
import { parseTemplate } from '../../syntax/parse';
import { traversalsIn } from '../../syntax/references';
import type { SourceFile } from '../../syntax/tree';
import { withoutMark } from '../../text/byte-order-mark';
import { eachBranch } from '../../values/choice';
import { convert } from '../../values/convert';
import { retrace, takenFrom } from '../../values/provenance';
import { NO_TRACE, unknownOnlyIf } from '../../values/trace';
import { ANY, BOOL, STRING } from '../../values/types';
import { unsupported } from '../../values/unknown';
import { failure, isMapping, string, type Settled, type Value } from '../../values/value';
import { bind, type Context, type Scope } from '../context';
import { evaluate } from '../evaluate';
import { giveUp, ofText, ofTwoTexts, refuse, type Definition, type Definitions, type Invocation } from './definition';
import { base64, DIGESTS, textIn } from './encodings';
import { globbedPaths, onePath } from './file-paths';

const UNREADABLE = 'the file is outside the workspace or cannot be read';
const NOT_GIVEN = 'the template uses a variable that it was not given';
const MAX_TEMPLATE_DEPTH = 8;
const TEMPLATE = { parameters: [STRING, ANY], needs: 'nothing' } as const;

export const FILES: Definitions = {
  file: ofFile(textIn),
  filebase64: ofFile(base64),
  ...Object.fromEntries(Object.entries(DIGESTS).map(([name, digest]) => [`file${name}`, ofFile(digest)])),
  fileexists: { ...ofText(exists, BOOL), pathEnds: onePath },
  fileset: { ...ofTwoTexts((_folder, _pattern, call) => call.unknown(), ANY), pathEnds: globbedPaths },
  templatefile: { ...TEMPLATE, pathEnds: onePath, run: templateFile },
  templatestring: { ...TEMPLATE, returns: STRING, run: templateString },
  basename: ofText(baseName),
};

function read(path: string, call: Invocation): { readonly path: string; readonly bytes: Uint8Array } {
  const file = call.at.context.scope.files.read(path);
  if (file === null) refuse('there is no such file');
  call.spendOnText(file?.bytes.length ?? 0);
  return file ?? giveUp(UNREADABLE);
}

function ofFile(compute: (bytes: Uint8Array) => string): Definition {
  return { ...ofText((path, call) => compute(read(path, call).bytes)), pathEnds: onePath };
}

function exists(path: string, call: Invocation): boolean {
  const file = call.at.context.scope.files.read(path);
  return file === undefined ? giveUp(UNREADABLE) : file !== null;
}

function baseName(path: string): string {
  if (/[\\:]/.test(path)) giveUp('a path that each system reads in its own way');
  if (path.startsWith('/')) giveUp('a path that may come from path.module, which Terraform keeps relative');
  return path.split('/').findLast(Boolean) ?? '.';
}

function templateFile([path, variables]: readonly Settled[], call: Invocation): Value {
  if (path?.kind !== 'string') return call.unknown();
  const file = read(path.value, call);
  // Unlike file(), a template loses its byte order mark.
  return renderTemplate(file.path, withoutMark(textIn(file.bytes)), variables as Settled, call);
}

function templateString([template, variables]: readonly Settled[], call: Invocation): Value {
  if (template?.kind !== 'string') return call.unknown();
  const path = `${call.at.context.file.path} (templatestring)`;
  return convert(renderTemplate(path, template.value, variables as Settled, call), STRING);
}

/** A template sees its own variables and nothing of the module. */
class TemplateScope implements Scope {
  readonly address: Scope['address'];
  readonly budget: Scope['budget'];
  readonly files: Scope['files'];
  /** How many templates it is inside of, itself included. */
  readonly depth: number;

  constructor(outer: Scope) {
    this.depth = outer instanceof TemplateScope ? outer.depth + 1 : 1;
    ({ address: this.address, budget: this.budget, files: this.files } = outer);
  }

  resolve(): Value {
    return failure(NOT_GIVEN);
  }
}

function renderTemplate(path: string, text: string, variables: Settled, call: Invocation): Value {
  const { scope, risks } = call.at.context;
  // Terraform refuses this and OpenTofu allows it.
  if (scope instanceof TemplateScope) call.noteMayFail();
  if (scope instanceof TemplateScope && scope.depth >= MAX_TEMPLATE_DEPTH) giveUp('templates that nest too deeply');
  call.spend(text.length >> 4);
  const { expression, errors } = parseTemplate(text);
  if (errors.length > 0 || variables.kind === 'unknown') {
    call.noteMayFail();
    const reason = errors.length > 0 ? 'the template has a syntax error' : "the template's variables are not known";
    return unsupported(reason, 'templatestring()', [string(text), variables]);
  }
  if (!isMapping(variables)) refuse('the variables must be a map or object');
  if (traversalsIn(expression).some(({ names: [name = ''] }) => !variables.entries.has(name))) refuse(NOT_GIVEN);
  const body = { start: 0, end: text.length, attributes: [], blocks: [], damaged: false };
  const file: SourceFile = { path, text, format: 'hcl', owner: 'described', body, comments: [], errors };
  let context: Context = { scope: new TemplateScope(scope), file, risks };
  for (const [name, value] of variables.entries) {
    if (!isIdentifier(name)) refuse('a variable has an invalid name');
    context = bind(context, name, takenFrom(variables, value));
  }
  const result = eachBranch(evaluate(expression, context), (value) =>
    value.kind === 'null' ? failure('the result is null') : value,
  );
  if (result.kind === 'unknown') call.noteMayFail();
  // Findings and fixes belong in the configuration, so the trace does not lead into the template.
  return retrace(result, (old) => unknownOnlyIf(NO_TRACE, old.unknownIf));
}

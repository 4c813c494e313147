import { parseTemplate } from '../../syntax/parse';
import { referencesIn } from '../../syntax/references';
import type { SourceFile } from '../../syntax/tree';
import { eachBranch } from '../../values/choice';
import { bind, type Context, type Scope } from '../context';
import { convert } from '../../values/convert';
import { evaluate } from '../evaluate';
import { retrace, takenFrom } from '../../values/provenance';
import { NO_TRACE } from '../../values/trace';
import { ANY, BOOL, STRING } from '../../values/types';
import { unsupported } from '../../values/unknown';
import { failure, isMapping, string, type Settled, type Value } from '../../values/value';
import { giveUp, ofText, refuse, type Call, type Definition, type Definitions } from './definition';
import { DIGESTS, encodeBase64 } from './encodings';

const UNREADABLE = 'the file is outside the workspace or cannot be read';
const NOT_GIVEN = 'the template uses a variable that it was not given';
const TEMPLATE = { parameters: [STRING, ANY], needs: 'nothing' } as const;

export const FILES: Definitions = {
  file: ofFile((text) => text),
  filebase64: ofFile(encodeBase64),
  ...Object.fromEntries(Object.entries(DIGESTS).map(([name, digest]) => [`file${name}`, ofFile(digest)])),
  fileexists: { ...ofText(exists, BOOL), readsFile: true },
  templatefile: { ...TEMPLATE, readsFile: true, run: templateFile },
  templatestring: { ...TEMPLATE, returns: STRING, run: templateString },
  basename: ofText(baseName),
};

function read(path: string, call: Call): { readonly path: string; readonly text: string } {
  const file = call.site.context.scope.readFile(path);
  if (file === null) refuse('there is no such file');
  call.spendOnText(file?.text.length ?? 0);
  return file ?? giveUp(UNREADABLE);
}

function ofFile(compute: (text: string) => string): Definition {
  return { ...ofText((path, call) => compute(read(path, call).text)), readsFile: true };
}

function exists(path: string, call: Call): boolean {
  const file = call.site.context.scope.readFile(path);
  return file === undefined ? giveUp(UNREADABLE) : file !== null;
}

function baseName(path: string): string {
  if (/[\\:]/.test(path)) giveUp('a path that each system reads in its own way');
  if (path.startsWith('/')) giveUp('a path that may come from path.module, which Terraform keeps relative');
  return path.split('/').findLast(Boolean) ?? '.';
}

function templateFile([path, variables]: readonly Settled[], call: Call): Value {
  if (path?.kind !== 'string') return call.unknown();
  const file = read(path.value, call);
  return renderTemplate(file.path, file.text, variables as Settled, call);
}

function templateString([template, variables]: readonly Settled[], call: Call): Value {
  if (template?.kind !== 'string') return call.unknown();
  const path = `${call.site.context.file.path} (templatestring)`;
  return convert(renderTemplate(path, template.value, variables as Settled, call), STRING);
}

/** A template sees its own variables and nothing of the module. */
class TemplateScope implements Scope {
  readonly budget: Scope['budget'];

  constructor(private readonly outer: Scope) {
    this.budget = outer.budget;
  }

  resolve(): Value {
    return failure(NOT_GIVEN);
  }

  readFile(path: string): ReturnType<Scope['readFile']> {
    return this.outer.readFile(path);
  }
}

function renderTemplate(path: string, text: string, variables: Settled, call: Call): Value {
  const { scope, risks } = call.site.context;
  // Terraform refuses this and OpenTofu allows it.
  if (scope instanceof TemplateScope) giveUp('a template inside a template');
  call.spend(text.length >> 4);
  const { expression, errors } = parseTemplate(text);
  if (errors.length > 0 || variables.kind === 'unknown') {
    call.mayFail();
    const reason = errors.length > 0 ? 'the template has a syntax error' : "the template's variables are not known";
    return unsupported(reason, 'templatestring', [string(text), variables]);
  }
  if (!isMapping(variables)) refuse('the variables must be a map or object');
  if (referencesIn(expression).some(({ names: [name = ''] }) => !variables.entries.has(name))) refuse(NOT_GIVEN);
  const body = { start: 0, end: text.length, attributes: [], blocks: [], damaged: false };
  const file: SourceFile = { path, text, format: 'hcl', body, comments: [], errors };
  let context: Context = { scope: new TemplateScope(scope), file, risks };
  for (const [name, value] of variables.entries) {
    if (!/^[\p{ID_Start}_][\p{ID_Continue}-]*$/u.test(name)) refuse('a variable has an invalid name');
    context = bind(context, name, takenFrom(variables, value));
  }
  const result = eachBranch(evaluate(expression, context), (value) =>
    value.kind === 'null' ? failure('the result is null') : value,
  );
  if (result.kind === 'unknown') call.mayFail();
  // Findings and fixes belong in the configuration, so the trace does not lead into the template.
  return retrace(result, () => NO_TRACE);
}

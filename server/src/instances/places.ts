// The places in the user's text that a finding can point at: those of a declaration, and those on a value's way.
import { isEntry, keyOfEntry, type Entry, type Holder } from '../syntax/key-paths';
import { contains } from '../syntax/spans';
import type { Block } from '../syntax/tree';
import { spanText } from '../syntax/walk';
import type { Address } from '../terraform/address';
import type { Declaration, Declared } from '../terraform/declarations';
import { isUsersFile, type Place } from '../terraform/problem';
import { cached } from '../text/caching';
import { deepTrace } from '../values/provenance';
import { ancestryOf, pathOf, type Site, type Trace } from '../values/trace';
import type { Value } from '../values/value';
import type { ResourceInstance } from './resource-instance';

export interface Remark extends Place {
  readonly message: string;
}

/** A step of a trace that has a site in the user's own text. */
export type UsersStep = Trace & { readonly site: Site };

export function isUsersStep(step: Trace): step is UsersStep {
  return step.site !== undefined && isUsersFile(step.site.file);
}

/** A block's type and labels. */
export function headerOf({ file, node }: Declared<Block>): Place {
  return { file, span: { start: node.start, end: (node.labels.at(-1) ?? node.type).end }, whole: node };
}

/** Whether one place holds the other, or is the header or key of what does. */
export function surrounds({ file, span, whole = span }: Place, inner: Place): boolean {
  return file.path === inner.file.path && contains(whole, inner.span);
}

/** An expression itself, the value of an attribute or object item, or a block's header. */
export function placeOf({ file, node }: Pick<Site, 'file' | 'node'>): Place {
  if (node.kind === 'block') return headerOf({ file, node });
  return isEntry(node) ? { file, span: node.value, whole: node } : { file, span: node };
}

/** The steps in the user's text that a value passed through unchanged, from where it was written to its last use. */
export function usersPath(value: Value): UsersStep[] {
  return pathOf(value.trace).filter(isUsersStep).reverse();
}

/** Every step in the user's text that had a part in a value or in anything inside it, nearest to its use first. */
export function usersAncestry(value: Value): UsersStep[] {
  return [...ancestryOf(deepTrace(value))].filter(isUsersStep);
}

/** What a step is called in a message, such as `var.key` or `local.pools`; undefined if it has no name. */
export function nameOfStep({ step, site }: Trace): string | undefined {
  const node = site?.node;
  if (step === 'variable' && node?.kind === 'block') return `var.${node.labels[0]?.text ?? ''}`;
  if (node?.kind !== 'attribute') return undefined;
  if (step === 'local') return `local.${node.name.text}`;
  if (step === 'var-file') return `var.${node.name.text}`;
  return step === 'input' || step === 'argument' ? node.name.text : undefined;
}

/** The named stops on a value's way from where it was written to its use, as related locations. */
export function trailOf(value: Value): Remark[] {
  const path = usersPath(value);
  return path.flatMap((step, at) => {
    const message = remarkOn(step, path.slice(at + 1));
    return message ? [{ ...placeOf(step.site), message }] : [];
  });
}

function remarkOn(step: UsersStep, later: readonly UsersStep[]): string | undefined {
  const name = nameOfStep(step);
  switch (step.step) {
    case 'default': {
      const variable = later.find((each) => each.step === 'variable');
      return `${(variable && nameOfStep(variable)) ?? 'The variable'} has this default.`;
    }
    case 'var-file':
    case 'local':
      return `${name ?? 'It'} is set here.`;
    case 'input':
      return `It is passed to the module as ${name ?? 'an input'}.`;
    case 'output':
      return 'The module gives it as an output.';
    case 'argument':
      return `It reaches ${name ?? 'an argument'} here.`;
    default:
      return undefined;
  }
}

/** Where a value was written or computed. */
export function originOf(value: Pick<Value, 'trace'>): Site | undefined {
  return pathOf(value.trace).findLast((step) => step.site !== undefined)?.site;
}

const variableStepsOf = cached((last: Trace) => [...ancestryOf(last)].filter(({ step }) => step === 'variable'));

/** The variables of one module that have a part in a value's top level, and carry all of these marks. */
export function variablesBehind(
  { trace }: Pick<Value, 'trace'>,
  module: { readonly address: Address },
  marks = 0,
): string[] {
  const names = variableStepsOf(trace).flatMap(({ site, marks: own }) =>
    site?.node.kind === 'block' && site.module.equals(module.address) && (own & marks) === marks
      ? (site.node.labels[0]?.text ?? [])
      : [],
  );
  return [...new Set(names)];
}

/** A value on one line, or else its name: a squiggle over many lines hides what it points at. */
export function placeOfHolder({ file, node }: Declared<Holder>): Place {
  if (node.kind === 'block') return headerOf({ file, node });
  const isOneLine = !spanText(file, node.value).includes('\n');
  return { file, span: isOneLine ? node.value : keyOfEntry(node) };
}

/** An argument of a block, or its header if that is not written. */
export function placeOfArgument(block: Declaration, name: string): Place {
  const written = block.contents.attributes.get(name);
  return written ? placeOfHolder(written) : headerOf(block);
}

export function placeOfKey({ file, node }: Declared<Entry>): Place {
  return { file, span: keyOfEntry(node) };
}

/** A resource's header, or that of the user's call which leads to it. */
export function declarationOf(instance: ResourceInstance): Place {
  return headerOf(instance.module.usersBlock(instance.declaration));
}

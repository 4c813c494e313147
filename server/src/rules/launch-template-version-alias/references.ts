// Proposes ways to write a template's version number. A proposal may be wrong: each is tried before it is used.
import type { ModuleInstance } from '../../instances/module-instance';
import type { ResourceInstance } from '../../instances/resource-instance';
import { LAUNCH_TEMPLATE_TYPE, templateReferenceOf, templatesOf } from '../../pools/managed/launch-template';
import { ALIASES, type Alias } from '../../pools/managed/template-version';
import { isCopyable, sourceOf, unwrap } from '../../rewrite/hcl-text';
import type { Expression } from '../../syntax/tree';
import { branchesOf } from '../../values/choice';
import { pathOf, type Site } from '../../values/trace';
import { indexText, respelled } from '../common/expression-text';
import type { Attachment } from './alias';

/** Best first, for use in the given module. */
export function referencesTo({ group, block }: Attachment, alias: Alias, module: ModuleInstance): string[] {
  const attribute = ALIASES[alias];
  const templates = templatesOf(group.evaluation, block);
  const outputs = templates.flatMap((template) =>
    template.module === module ? [] : [...template.module.definition.outputs.keys()],
  );
  const spellings = templateReferenceOf(block)
    .flatMap(branchesOf)
    .flatMap((value) => pathOf(value.trace))
    .flatMap(({ site }) => spellingAt(site, module) ?? []);
  const besideId = spellings.map((text) => withAttribute(text, attribute));
  const direct = templates.flatMap((template) => (template.module === module ? addressesOf(template) : []));
  const viaOutputs = spellings.flatMap((text) =>
    text.startsWith('module.') ? outputs.map((name) => text.replace(/[\w-]+$/, name)) : [],
  );
  const [reads, others] = [
    besideId.filter((text) => text.startsWith('data.')),
    besideId.filter((text) => !text.startsWith('data.')),
  ];
  return [
    ...new Set([
      ...others,
      ...direct.map((address) => `${address}.${attribute}`),
      ...viaOutputs,
      ...reads,
      ...dataSourcesIn(module, attribute),
    ]),
  ];
}

/** The text by which an id or name was reached in a module. */
function spellingAt(site: Site | undefined, module: ModuleInstance): string | undefined {
  if (!site?.module.equals(module.address) || site.node.kind === 'block') return undefined;
  const { file } = site;
  const expression: Expression = unwrap(
    site.node.kind === 'attribute' || site.node.kind === 'object-item' ? site.node.value : site.node,
  );
  return expression.kind !== 'literal' && isCopyable(file, expression) ? sourceOf(file, expression) : undefined;
}

function withAttribute(text: string, attribute: string): string {
  return respelled(text, (part, node) => {
    if (node.kind !== 'member' || !['id', 'name'].includes(node.name.text)) return undefined;
    return /^(?:var|local)\.[\w-]+$/.test(part) ? part : part.replace(/\w+$/, attribute);
  });
}

function addressesOf({ declaration: { key: address }, key }: ResourceInstance): string[] {
  if (key === undefined) return [address];
  const own = typeof key === 'symbol' ? [] : [address + indexText(key)];
  return [`${address}[each.key]`, `${address}[count.index]`, ...own];
}

function dataSourcesIn(module: ModuleInstance, attribute: string): string[] {
  return module
    .instancesOfType(LAUNCH_TEMPLATE_TYPE, 'data')
    .flatMap((read) => addressesOf(read).map((address) => `${address}.${attribute}`));
}

export function safetyOf(reference: string): 'safe' | 'review' {
  // A data source also follows edits that are made outside this configuration.
  return reference.includes(`data.${LAUNCH_TEMPLATE_TYPE}.`) ? 'review' : 'safe';
}

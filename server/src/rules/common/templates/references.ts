// Proposes ways to write a template's version number. A proposal may be wrong: each is tried before it is used.
import { argumentOrNull } from '../../../instances/body-instance';
import type { ModuleInstance } from '../../../instances/module-instance';
import type { ResourceInstance } from '../../../instances/resource-instance';
import type { Attachment } from '../../../pools/templates/attachment';
import { LAUNCH_TEMPLATE_TYPE, templateReferenceOf, templatesOf } from '../../../pools/templates/launch-template';
import type { Alias } from '../../../pools/templates/template-version';
import { ALIASES } from '../../../providers/launch-template';
import { isCopyable, standalone } from '../../../rewrite/hcl-text';
import { isEntry } from '../../../syntax/key-paths';
import { unwrap } from '../../../syntax/walk';
import { branchesOf } from '../../../values/choice';
import { pathOf, type Site } from '../../../values/trace';
import { indexText, isPlainName, referredToBy, respelled } from '../expression-text';
import { canBeOffWithout } from '../repetition';
import { withoutTwinBranches } from '../twin-branches';
import { TemplateChoice } from './other-templates';

/** Best first, for use in the given module. */
export function referencesTo({ group, block }: Attachment, alias: Alias, module: ModuleInstance): string[] {
  const attribute = ALIASES[alias];
  const templates = templatesOf(group.resource, block);
  const outputs = templates.flatMap((template) =>
    template.module === module ? [] : [...template.module.definition.outputs.keys()],
  );
  // How a template comes by its own name says nothing of which one the group takes.
  const named = [...templates, ...module.instancesOfType(LAUNCH_TEMPLATE_TYPE, 'data')];
  const naming = new Set(named.flatMap(({ body }) => pathOf(argumentOrNull(body, 'name').trace)));
  const spellings = templateReferenceOf(block)
    .flatMap((value) => [value, ...branchesOf(value)])
    .flatMap((value) => pathOf(value.trace))
    .flatMap((step) => (naming.has(step) ? [] : (spellingAt(step.site, module) ?? [])));
  const choice = spellings.map((text) => new TemplateChoice(text, module.definition)).find(({ isOpen }) => isOpen);
  if (choice) {
    const text = choice.versionText(alias, (own) => withAttribute(own, attribute));
    return text === undefined ? [] : [withoutTwinBranches(text)];
  }
  const besideId = spellings.map((text) => withoutTwinBranches(withAttribute(text, attribute)));
  const readFrom = (instances: readonly ResourceInstance[]): string[] =>
    instances.flatMap(addressesOf).map((address) => `${address}.${attribute}`);
  // One that is named by a literal may be made elsewhere while its own block is switched off.
  const isThere = (template: ResourceInstance): boolean =>
    spellings.some((text) => referredToBy(text).includes(template.declaration.key)) ||
    !canBeOffWithout(template, group.resource);
  const direct = readFrom(templates.filter((template) => template.module === module && isThere(template)));
  const viaOutputs = spellings.flatMap((text) =>
    text.startsWith('module.') ? outputs.map((name) => text.replace(/[\w-]+$/, name)) : [],
  );
  const isRead = (text: string): boolean => text.startsWith('data.');
  const reads = [...besideId.filter(isRead), ...readFrom(module.instancesOfType(LAUNCH_TEMPLATE_TYPE, 'data'))];
  return [...new Set([...besideId.filter((text) => !isRead(text)), ...direct, ...viaOutputs, ...reads])];
}

/** The text by which an id or name was reached in a module. */
function spellingAt(site: Site | undefined, module: ModuleInstance): string | undefined {
  if (!site?.module.equals(module.address) || site.node.kind === 'block') return undefined;
  const { file, node } = site;
  const expression = unwrap(isEntry(node) ? node.value : node);
  return expression.kind !== 'literal' && isCopyable(file, expression) ? standalone(file, expression) : undefined;
}

function withAttribute(text: string, attribute: string): string {
  return respelled(text, (part, node) => {
    if (node.kind !== 'member' || !['id', 'name'].includes(node.name.text)) return undefined;
    return isPlainName(part) ? part : part.replace(/\w+$/, attribute);
  });
}

function addressesOf({ declaration: { key: address }, key }: ResourceInstance): string[] {
  if (key === undefined) return [address];
  const own = typeof key === 'symbol' ? [] : [address + indexText(key)];
  return [`${address}[each.key]`, `${address}[count.index]`, ...own];
}

export function safetyOf(reference: string): 'safe' | 'review' {
  // A data source also follows edits that are made outside this configuration.
  return reference.includes(`data.${LAUNCH_TEMPLATE_TYPE}.`) ? 'review' : 'safe';
}

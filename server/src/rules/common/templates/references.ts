// Proposes ways to write a template's version number. A proposal may be wrong: each is tried before it is used.
import type { ModuleInstance } from '../../../instances/module-instance';
import type { ResourceInstance } from '../../../instances/resource-instance';
import type { Attachment } from '../../../pools/templates/attachment';
import { LAUNCH_TEMPLATE_TYPE, templateReferenceOf, templatesOf } from '../../../pools/templates/launch-template';
import type { Alias } from '../../../pools/templates/template-version';
import { ALIASES } from '../../../providers/launch-template';
import { isCopyable, standalone } from '../../../rewrite/hcl-text';
import { isEntry } from '../../../syntax/key-paths';
import { unwrap, withoutLayout } from '../../../syntax/walk';
import { repetitionOf, type Declaration } from '../../../terraform/declarations';
import { branchesOf } from '../../../values/choice';
import { pathOf, type Site } from '../../../values/trace';
import { indexText, isPlainName, referredToBy, respelled } from '../expression-text';
import { withoutTwinBranches } from '../twin-branches';
import { TemplateChoice } from './other-templates';

/** Best first, for use in the given module. */
export function referencesTo({ group, block }: Attachment, alias: Alias, module: ModuleInstance): string[] {
  const attribute = ALIASES[alias];
  const templates = templatesOf(group.resource, block);
  const outputs = templates.flatMap((template) =>
    template.module === module ? [] : [...template.module.definition.outputs.keys()],
  );
  const spellings = templateReferenceOf(block)
    .flatMap(branchesOf)
    .flatMap((value) => pathOf(value.trace))
    .flatMap(({ site }) => spellingAt(site, module) ?? []);
  const besideId = spellings.map((text) => withoutTwinBranches(withAttribute(text, attribute)));
  const readFrom = (instances: readonly ResourceInstance[]): string[] =>
    instances.flatMap(addressesOf).map((address) => `${address}.${attribute}`);
  // One that is named by a literal may be made elsewhere while its own block is switched off.
  const isThere = ({ declaration }: ResourceInstance): boolean =>
    spellings.some((text) => referredToBy(text).includes(declaration.key)) ||
    [undefined, switchOf(group.resource.declaration)].includes(switchOf(declaration));
  const direct = readFrom(templates.filter((template) => template.module === module && isThere(template)));
  const viaOutputs = spellings.flatMap((text) =>
    text.startsWith('module.') ? outputs.map((name) => text.replace(/[\w-]+$/, name)) : [],
  );
  const isRead = (text: string): boolean => text.startsWith('data.');
  const reads = [...besideId.filter(isRead), ...readFrom(module.instancesOfType(LAUNCH_TEMPLATE_TYPE, 'data'))];
  const choices = [...new Set(spellings)].map((text) => new TemplateChoice(text, module.definition));
  const withinChoices = (reference: string): string =>
    choices
      .filter(({ isOpen }) => isOpen)
      .reduceRight((inner, choice) => {
        const versionOf = (own: string): string =>
          withAttribute(own, attribute) === own ? inner : withAttribute(own, attribute);
        return withoutTwinBranches(choice.versionText(alias, versionOf));
      }, reference);
  const plain = besideId.filter(
    (text, at) => !isRead(text) && !new TemplateChoice(spellings[at] ?? '', module.definition).isOpen,
  );
  return [...new Set([...plain, ...direct, ...viaOutputs, ...reads].map(withinChoices))];
}

/** The text of a `count` or `enabled` that an input can turn off. */
function switchOf(declaration: Declaration): string | undefined {
  const { file, node } = repetitionOf(declaration) ?? {};
  return file && node && node.name.text !== 'for_each' && referredToBy(node).length > 0
    ? withoutLayout(file, node.value)
    : undefined;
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

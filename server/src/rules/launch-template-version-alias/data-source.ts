import { attachmentsOf, type Attachment } from '../../pools/templates/attachment';
import { LAUNCH_TEMPLATE_TYPE } from '../../pools/templates/launch-template';
import { ALIASES } from '../../providers/launch-template';
import type { Fix } from '../../rewrite/fix';
import { blockText, isCopyable, operandOf, quote, sourceOf, standalone } from '../../rewrite/hcl-text';
import { Rewrite } from '../../rewrite/rewrite';
import { isBlank } from '../../values/blanks';
import { branchesOf } from '../../values/choice';
import { placingLinesOf } from '../common/arguments';
import { asDynamic, withElement } from '../common/dynamic-block';
import { mentions, negated } from '../common/expression-text';
import { companionOf } from '../common/repetition';
import { siblingsOf } from '../common/sharing';
import { isSameBlock, versionCases, type AliasUse } from '../common/templates/attachments';
import type { FixContext } from '../rule';
import { groupSite } from './edit-sites';

/** Reads the version with a data source that exists exactly where the group's launch_template block does. */
export function dataSourceFix(use: AliasUse, context: FixContext): Fix | undefined {
  const { group, block, alias } = use;
  const site = groupSite(use, context);
  const { declaration } = group.resource;
  const { file, node, name } = declaration;
  const siblings = siblingsOf(group, context).flatMap(attachmentsOf);
  const address = `data.${LAUNCH_TEMPLATE_TYPE}.${name}`;
  if (!site || group.module.definition.resources.has(address) || !isCopyable(file, block.declared.node))
    return undefined;
  if (!siblings.every((each) => isSameBlock(each, use) && isManagedElsewhere(each))) return undefined;

  const dynamic = asDynamic(block.declared.node);
  const element = dynamic?.toggle?.only && operandOf(file, dynamic.toggle.only);
  const inContent = (argument: string): string | undefined => {
    const written = block.body.contents.attributes.get(argument)?.node.value;
    const text = written && sourceOf(file, written);
    return text && dynamic ? withElement(text, dynamic, element) : text;
  };
  const test = dynamic?.toggle && standalone(file, dynamic.toggle.conditional.test);
  const guard = test && (dynamic.toggle.onWhenTrue ? test : negated(test));
  const [repetition, placing] = [companionOf(declaration, guard), placingLinesOf(declaration)];
  const settings = { id: inContent('id'), name: inContent('name') };
  const readsIterator = dynamic && Object.values(settings).some((value) => value && mentions(value, dynamic.iterator));
  if (!repetition || !placing || (dynamic && !element) || readsIterator) return undefined;

  const naming = Object.entries(settings).flatMap(([argument, value]) => (value ? [`${argument} = ${value}`] : []));
  const header = `data ${quote(LAUNCH_TEMPLATE_TYPE)} ${quote(name)}`;
  const text = blockText(header, [...repetition.lines.flatMap((line) => [line, '']), ...placing, ...naming]);
  const rewrite = site
    .write(new Rewrite(), `${address}${repetition.index}.${ALIASES[alias]}`)
    .addBlock(file, file, text, node);
  const title =
    'Read the version with a data source (the template must then exist for every plan, and its edits roll the nodes)';
  return rewrite.toFix('read-template-version', title, 'manual');
}

/** An id or name that is spelled out, and that no template of this configuration has or may have. */
function isManagedElsewhere(attachment: Attachment): boolean {
  const managed = attachment.group.evaluation.instancesOfType(LAUNCH_TEMPLATE_TYPE);
  return versionCases(attachment).every(({ id, name }) => {
    if (!isBlank(id)) return id.kind === 'string';
    if (name.kind !== 'string' || name.value === '') return false;
    return managed.every(({ body }) => {
      const names = branchesOf(body.argument('name')).filter((each) => !isBlank(each));
      const prefixes = branchesOf(body.argument('name_prefix')).filter((each) => !isBlank(each));
      return (
        names.every((each) =>
          each.kind === 'string' ? each.value !== name.value : each.kind === 'unknown' && each.excludes?.(name),
        ) && prefixes.every((each) => each.kind === 'string' && !name.value.startsWith(each.value))
      );
    });
  });
}

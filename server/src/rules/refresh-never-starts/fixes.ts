import { aliasOf } from '../../pools/templates/template-version';
import type { Fix } from '../../rewrite/fix';
import { Rewrite } from '../../rewrite/rewrite';
import type { Expression } from '../../syntax/tree';
import { branchesOf } from '../../values/choice';
import { quotedOr, withCosts } from '../common/costs';
import { contentOf } from '../common/dynamic-block';
import { tidyFix } from '../common/leftovers';
import { isEditable, siblingsOf } from '../common/sharing';
import {
  attachmentsOf,
  givesNumber,
  isSameBlock,
  versionArgumentOf,
  wouldMakeCycle,
  type Attachment,
} from '../common/templates/attachments';
import { referencesTo } from '../common/templates/references';
import { narrowest, replaceAmongAlternatives } from '../common/twin-branches';
import { wouldBe } from '../common/would-be';
import type { FixContext } from '../rule';

/** Only where every group that the block makes has the fault: another may be pinned on purpose. */
export function followLatestFix(faulty: readonly Attachment[], context: FixContext): Fix | undefined {
  const [first] = faulty;
  if (!first || !isEditable(first.group.resource.declaration)) return undefined;
  const reached = siblingsOf(first.group, context)
    .flatMap(attachmentsOf)
    .filter((each) => isSameBlock(each, first));
  const blocks = new Set(faulty.map(({ block }) => block));
  if (reached.length !== blocks.size || reached.some((each) => !blocks.has(each.block) || wouldMakeCycle(each)))
    return undefined;
  const reference = referencesTo(first, '$Latest', first.group.module).find((text) =>
    reached.every((each) => givesNumber(each, wouldBe(text, each.block.body.context), '$Latest')),
  );
  const { file, node } = first.block.declared;
  const content = contentOf(node);
  if (!reference || !content) return undefined;
  const named = quotedOr(reference, "the template's latest_version");
  const title = withCosts(`Use ${named}`, ['may start a refresh at once, which rolls the nodes']);
  const written = versionArgumentOf(first)?.node.value;
  const givesAlias = (part: Expression): boolean =>
    reached.some(({ block }) => branchesOf(wouldBe(part, block.body.context)).some(aliasOf));
  const rewrite = written
    ? replaceAmongAlternatives(new Rewrite(), file, narrowest(written, givesAlias), reference)
    : new Rewrite().add(file, content, 'version', reference);
  return tidyFix(rewrite, [first.group.module.definition], 'follow-latest-version', title, 'manual');
}

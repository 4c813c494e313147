import type { Attachment } from '../../pools/templates/attachment';
import { aliasOf } from '../../pools/templates/template-version';
import type { Fix } from '../../rewrite/fix';
import { Rewrite } from '../../rewrite/rewrite';
import { contentOf } from '../../syntax/walk';
import { termOf } from '../../values/term';
import type { Settled } from '../../values/value';
import { quotedOr, withCosts } from '../common/costs';
import { tidyFix } from '../common/leftovers';
import { isEditable } from '../common/sharing';
import {
  attachmentsLike,
  givesNumber,
  versionArgumentOf,
  versionCases,
  wouldMakeCycle,
} from '../common/templates/attachments';
import { versionExchange, type VersionExchange } from '../common/templates/exchange';
import { referencesTo } from '../common/templates/references';
import { wouldBe } from '../common/would-be';
import type { FixContext } from '../rule';
import { whyStill } from './still';

/** Only where every group that the block makes has the fault: another may be pinned on purpose. */
export function followLatestFix(faulty: readonly Attachment[], context: FixContext): Fix | undefined {
  const [first] = faulty;
  if (!first || !isEditable(first.group.resource.declaration)) return undefined;
  const reached = attachmentsLike(first, context);
  const blocks = new Set(faulty.map(({ block }) => block));
  if (reached.length !== blocks.size || reached.some((each) => !blocks.has(each.block) || wouldMakeCycle(each)))
    return undefined;
  const site = versionArgumentOf(first) ? exchangeOf(first, context) : additionTo(first, reached);
  const reference = site && referencesTo(first, '$Latest', first.group.module).find((text) => site.accepts(text));
  if (!reference) return undefined;
  const named = quotedOr(reference, "the template's latest_version");
  const title = withCosts(`Use ${named}`, ['may start a refresh at once, which rolls the nodes']);
  const rewrite = site.write(new Rewrite(), reference);
  return tidyFix(rewrite, [first.group.module.definition], 'follow-latest-version', title, 'manual');
}

function exchangeOf(attachment: Attachment, context: FixContext): VersionExchange | undefined {
  const replaces = (tried: Settled, of: Attachment): boolean =>
    versionCases(of).some(
      ({ id, name, version }) =>
        termOf(version) === termOf(tried) && whyStill(of.group, { id, name, tried }) !== undefined,
    );
  const [alias] = versionCases(attachment).flatMap(({ version }) => aliasOf(version) ?? []);
  return versionExchange(attachment, { replaces, alias, follows: '$Latest' }, context);
}

/** For a block that has no `version`. */
function additionTo({ block: { declared } }: Attachment, siblings: readonly Attachment[]): VersionExchange | undefined {
  const content = contentOf(declared.node);
  return (
    content && {
      siblings,
      accepts: (text) => siblings.every((each) => givesNumber(each, wouldBe(text, each.block.body.context), '$Latest')),
      write: (rewrite, text) => rewrite.add(declared.file, content, 'version', text),
    }
  );
}

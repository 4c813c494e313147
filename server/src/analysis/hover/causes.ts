// Why an edit has the outcome that it has, in one sentence and in none of a module's own names.
import { isTags, leadingCauses, type Difference } from '../../plan/change';
import { isCertain } from '../../plan/verdict';
import type { NodeGroup } from '../../pools/node-group';
import { whatHoldsVersion } from '../../pools/templates/following';
import { CLUSTER_TYPE } from '../../providers/eks-cluster';
import { isAws, isRandom } from '../../providers/type-names';
import { whoIgnores } from '../../rules/common/wording';
import { printName, type Address } from '../../terraform/address';
import { code } from '../../text/markdown';
import { capitalised, listed } from '../../text/words';
import { sentence } from './markdown';
import type { GroupOutcome } from './outcomes';

/** Whether an address in a group's evaluation is of the resource under the pointer, which needs no naming. */
type IsHovered = (group: NodeGroup, address: Address) => boolean;

const MAX_WAYS = 3;

/** Undefined unless it holds for all the groups. */
export function causeOf(outcomes: readonly GroupOutcome[], isHovered: IsHovered): string | undefined {
  const [reason, another] = new Set(outcomes.map(reasonFor));
  if (reason && another === undefined) return reason;
  const ways = new Set(
    outcomes.flatMap(({ group, differences }) => {
      const causes = leadingCauses(differences);
      if (causes.some(({ upstream, verdict }) => !upstream && isCertain(verdict))) return [];
      return causes.flatMap((each) => wayOf(group, each, isHovered) ?? []);
    }),
  );
  return ways.size > 0 ? `It gets there through ${listed([...ways], MAX_WAYS)}.` : undefined;
}

function reasonFor({ effect, group, differences: [first] }: GroupOutcome): string {
  if (effect === 'new-nodes') return sentence(`That is because ${first?.sparesRunning ?? ''}.`);
  if (effect === 'ignored')
    return `${capitalised(whoIgnores(group, code))}, so it counts only when the group is next created.`;
  if (effect === 'rolls-later')
    return 'The apply makes a new version of the launch template, which this plan does not show.';
  const heldBy = effect === 'template-only' && whatHoldsVersion(group.resource)?.by;
  const until = heldBy === 'pin' ? 'until that is raised' : `while that is under ${code('ignore_changes')}`;
  return heldBy ? `The group stays on its version of the launch template ${until}.` : '';
}

function wayOf(group: NodeGroup, difference: Difference, isHovered: IsHovered): string | undefined {
  const { path, upstream: [upstream] = [] } = difference;
  if (!upstream || upstream.source.kind === 'impure') {
    const isWorthNaming = !group.entry && !isTags(path) && !isHovered(group, group.address);
    return isWorthNaming ? code(path.dotted) : undefined;
  }
  const { address } = upstream.source;
  if (isHovered(group, address)) return undefined;
  const holder = group.evaluation.moduleAt(address.parent);
  if (upstream.event === 'replaced' && address.type === CLUSTER_TYPE) return '**a replacement of the cluster**';
  if (holder?.usersCall()) return inWords(address);
  return code(holder === group.module && address.last ? printName(address.last) : address.withoutKeys().text);
}

/** What a module makes or reads. */
function inWords({ last }: Address): string | undefined {
  if (last?.mode !== 'managed') return last?.mode === 'data' ? 'something that the module looks up' : undefined;
  if (last.type === CLUSTER_TYPE) return 'the cluster';
  if (isRandom(last.type)) return 'a random name';
  if (!isAws(last.type)) return undefined;
  const words = last.type.slice('aws_'.length).replaceAll('_', ' ');
  return `the ${words.replace(/\b(iam|vpc)\b/, (word) => word.toUpperCase())}`;
}

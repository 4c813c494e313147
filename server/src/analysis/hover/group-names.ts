import { shortAmong } from '../../files/paths';
import type { Configuration } from '../../pools/configuration';
import type { NodeGroup } from '../../pools/node-group';
import { isUnitCall } from '../../terraform/address';
import { groupBy } from '../../text/grouping';
import { code } from '../../text/markdown';
import { listed } from '../../text/words';

/** Gives Markdown such as "`apps` (`prod`, `test`) and 4 more". */
export type Namer = (groups: readonly NodeGroup[]) => string;

const MAX_NAMED = 3;
/** Past this, in Markdown, the rest are only counted. */
const LONGEST_LIST = 72;

/** Names groups as their owner does, with whatever more it takes to tell those in `among` apart. */
export function groupNamer(configurations: readonly Configuration[], among: readonly NodeGroup[]): Namer {
  const roots = [...new Set(configurations.map(({ root }) => root))];
  const nameOf = (group: NodeGroup): string => {
    const { label, configuration } = group;
    const isShared = among.some(
      (each) => each !== group && each.configuration === configuration && each.label === label,
    );
    return isShared ? longNameOf(group) : code(label);
  };
  const placeOf = ({ configuration: { root, environment }, dormant }: NodeGroup): string =>
    [
      roots.length > 1 && code(shortAmong(roots, root)),
      environment !== null && configurations.length > 1 && code(environment),
      dormant && 'off by default',
    ]
      .filter(Boolean)
      .join(' ');
  const listOf = (groups: readonly NodeGroup[], named: number): string => {
    const names = groupBy(groups.slice(0, named), nameOf).map((namesakes) => {
      const places = namesakes.map(placeOf).filter(Boolean);
      return nameOf(namesakes[0]) + (places.length > 0 ? ` (${places.join(', ')})` : '');
    });
    return listed(groups.length > named ? [...names, `${groups.length - named} more`] : names, Infinity);
  };
  return (groups) => {
    let named = groups.length > MAX_NAMED ? MAX_NAMED - 1 : groups.length;
    while (named > 1 && listOf(groups, named).length > LONGEST_LIST) named--;
    return listOf(groups, named);
  };
}

/** Of someone else's module only the call is named. */
function longNameOf({ label, entry, address }: NodeGroup): string {
  if (!entry) return code(address.text.replace(`${address.type}.`, ''));
  const holder = [...(isUnitCall(entry.call.declaration) ? [] : [entry.call.address.text]), entry.input ?? []].flat();
  return holder.length > 0 ? `${code(label)} of ${code(holder.join('.'))}` : code(label);
}

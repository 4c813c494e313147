// How a change comes about, in words. The findings, `diff` and `why` all tell it so.
import { declarationOf, type Remark } from '../../../instances/places';
import type { Blame } from '../../../plan/blame';
import { makesUnknown, type Difference, type Link, type Upstream } from '../../../plan/change';
import { TAINTED } from '../../../plan/triggers';
import { whoRedacts } from '../../../values/provenance';
import { render, SENSITIVE } from '../../../values/render';
import { LOOKED_UP, shownSides } from '../../../values/secrecy';

const LONGEST_VALUE = 80;
const VERBS = { created: 'creates', replaced: 'replaces', deferred: 'defers', changed: 'changes', unstable: 'changes' };

/** How a change comes about, as a clause. `transition` words the difference that starts it. */
export function causeClause(chain: Blame['chain'], transition = transitionOf): string {
  const [own, origin] = [chain[0], chain.at(-1) as Link];
  if (own.difference.path === TAINTED.path) return 'the state marks it as tainted';
  if (!own.upstream) return transition(own.difference);
  const upstreams = chain.flatMap(({ upstream }) => upstream ?? []).reverse();
  const first = origin.upstream && upstreams.shift();
  const start = first ? eventOf(first) : `${transition(origin.difference)} on ${origin.change.address.shortText}`;
  const steps = upstreams.flatMap((each) => (each.event === 'updated' ? [] : `${VERBS[each.event]} ${nameOf(each)}`));
  const argument = own.difference.path.dotted;
  let end = makesUnknown(own.upstream) ? `makes ${argument} unknown in the plan` : `may change ${argument}`;
  if (argument === 'replace_triggered_by') end = 'sets off replace_triggered_by';
  return `${start}, which ${steps.length > 0 ? `${steps.join(', ')} and ` : ''}${end}`;
}

function nameOf({ source }: Upstream): string {
  return source.kind === 'impure' ? `${source.name}()` : source.address.shortText;
}

function eventOf(upstream: Upstream): string {
  const { event, change } = upstream;
  const awaited = change && !change.after ? `, as ${change.address.shortText} is destroyed` : '';
  const said = {
    created: 'is new',
    replaced: 'is replaced',
    deferred: `is read only at apply${awaited}`,
    changed: 'changes',
    updated: 'is updated',
    unstable: 'differs on each plan',
  }[event];
  return `${nameOf(upstream)} ${said}`;
}

export function transitionOf({ path, before, after, onlyMarks }: Difference): string {
  const argument = path.dotted;
  if (onlyMarks) {
    const [was, is] = [before, after].map((value) => value && whoRedacts(value));
    return `${argument} ${is === 'all' || (is && was !== 'all') ? 'becomes' : 'is no longer'} sensitive`;
  }
  const [from, to] = shownSides([before, after], (value) => render(value, LONGEST_VALUE));
  if (from === SENSITIVE || to === SENSITIVE) return `${argument} changes (the value is sensitive)`;
  if (from === LOOKED_UP || to === LOOKED_UP) return `${argument} changes (the value is looked up)`;
  // Two long values may be cut to the same text.
  if (from === to) return to === undefined || to.endsWith('…') ? `${argument} changes` : `${argument} is ${to}`;
  if (from === undefined) return `${argument} is now set to ${to}`;
  return to === undefined
    ? `${argument} is no longer set (it was ${from})`
    : `${argument} changes from ${from} to ${to}`;
}

export function remarksOnLink({ change, upstream }: Link): Remark[] {
  const instance =
    upstream &&
    upstream.source.kind !== 'impure' &&
    change.after?.module.evaluation.instances.get(upstream.source.address);
  return instance ? [{ ...declarationOf(instance), message: `${eventOf(upstream)}.` }] : [];
}

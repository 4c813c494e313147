// A real plan's changes as findings on the text, and the standing findings that have a part in them.
import { isRecorded } from '../../plan/recorded/differences';
import { isDesiredSize } from '../../pools/kinds';
import { isRandom } from '../../providers/type-names';
import { RULES } from '../../rules';
import { remarksOnLink } from '../../rules/common/edits/causes';
import { isLoss, verbFor } from '../../rules/common/wording';
import { editIsRefused } from '../../rules/edit-is-refused/check';
import type { Rule, Symptom } from '../../rules/rule';
import { isDecisive } from '../harm';
import { noteOf } from '../locations';
import type { Change, Finding } from '../results';
import { rulesExplaining } from '../rule-list';
import { severityUnder, type Settings } from '../settings-file';
import { remarksOn as remarksOnChange } from '../wording';
import type { Explained } from './explainer';

/** They go under the rule that would report the same of an edit, whose page says what to do. */
export function findingsOf({ change, origins, causes: all }: Explained, { rules: levels }: Settings): Finding[] {
  const { effect, certain, failure, root, environment, address, name } = change;
  const verb = isLoss(effect) ? verbFor(effect, certain) : failure && 'changes';
  const { id: rule, severityOf } = ruleOf(change);
  const own = severityOf?.(certain) ?? 'warning';
  const severity = severityUnder(
    levels,
    rule,
    failure?.certain ? 'error' : failure && own === 'info' ? 'warning' : own,
  );
  if (!verb || severity === 'off') return [];
  const related = origins.flatMap(({ chain }) => chain.toReversed().flatMap(remarksOnLink)).map(noteOf);
  const causes = all.filter(({ cause }) => isDecisive(cause, change));
  const places = causes.length > 0 || !change.declaration ? causes : [{ cause: change.declaration, story: '' }];
  return places.map(({ cause: { file, range }, story }) => ({
    rule,
    severity,
    certain,
    message: [`The plan ${verb} ${JSON.stringify(name)}${story ? `: ${story}` : '.'}`, ...remarksOnChange(change)].join(
      ' ',
    ),
    instances: [{ root, environment, address }],
    file,
    range,
    related,
  }));
}

function ruleOf({ kind, effect }: Change): Pick<Rule, 'id' | 'severityOf'> {
  const of = kind === 'cluster' ? 'cluster' : 'pool';
  return RULES.find(({ reports }) => reports?.of === of && reports.effects.includes(effect)) ?? editIsRefused;
}

/** The rules whose findings about a group would say how to keep this change from happening, or from failing. */
export function rulesBehind({ change, origins, isNameTaken }: Explained): Set<string> {
  const links = origins.flatMap(({ chain }) => chain);
  const shows: Record<Symptom, boolean> = {
    standing: links.some(({ difference }) => isRecorded(difference) && difference.returns),
    'deferred-read': links.some(({ upstream }) => upstream?.event === 'deferred'),
    'new-random': links.some(({ upstream }) => isRandom(upstream?.change?.address.type ?? '')),
    'name-taken': isNameTaken,
    refusal: change.failure !== undefined && !isNameTaken,
    resize: origins.some(
      ({ kind, chain: [{ difference }] }) => kind === 'drift' && isDesiredSize(difference.path.dotted),
    ),
  };
  return new Set(rulesExplaining((Object.keys(shows) as Symptom[]).filter((each) => shows[each])));
}

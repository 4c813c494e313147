// The hover on a variable, local, var-file entry or module input: which node groups a change of it would disturb.
import { render } from '../../values/render';
import type { Configuration } from '../../pools/configuration';
import type { HoverContext } from './context';
import { Feeds, type Feed } from './feeds';
import { groupNamer } from './group-names';
import { abridged, bullets, code, paragraphs } from './markdown';
import type { SourceTarget } from './target';

type Outcome = 'replace' | 'roll' | 'update' | 'ignored';

const MAX_ARGUMENTS = 4;

/** Undefined when there is nothing to say. */
export function sourceHover(context: HoverContext, target: SourceTarget): string | undefined {
  const configurations = context.configurations();
  const finder = new Feeds(target.key, context.facts);
  const all = configurations.flatMap((configuration) => finder.in(configuration));
  const section = (outcome: Outcome, feeds = all): string | undefined =>
    sectionOn(
      outcome,
      feeds.filter((feed) => outcomeOf(feed) === outcome),
      configurations,
    );

  const disturbances = paragraphs(section('replace'), section('roll'));
  if (disturbances)
    return paragraphs(
      disturbances,
      all.some(dependsOnOrder) && 'The order matters: reordering the list counts as a change.',
    );
  // A module's input stands for the group's argument, so there it is worth saying that all is well.
  const direct = target.inModuleCall ? all.filter((feed) => feed.direct) : [];
  return paragraphs(section('update', direct), section('ignored', direct)) || undefined;
}

function outcomeOf({ group, path, fact }: Feed): Outcome {
  if (group.lifecycle.ignores(path)) return 'ignored';
  return fact.effect === 'roll' || fact.effect === 'update' ? fact.effect : 'replace';
}

function dependsOnOrder(feed: Feed): boolean {
  return feed.direct && feed.fact.type.startsWith('list(') && outcomeOf(feed) === 'replace';
}

function sectionOn(
  outcome: Outcome,
  feeds: readonly Feed[],
  configurations: readonly Configuration[],
): string | undefined {
  if (feeds.length === 0) return undefined;
  const nameOf = groupNamer(configurations);
  const byGroup = new Map<string, Set<string>>();
  for (const feed of feeds.toSorted((a, b) => Number(b.direct) - Number(a.direct))) {
    const name = nameOf(feed.group);
    byGroup.set(name, (byGroup.get(name) ?? new Set<string>()).add(wayOf(feed)));
  }
  const certain = new Set(feeds.filter(({ direct }) => direct).map(({ group }) => nameOf(group))).size === byGroup.size;
  const lines = [...byGroup].map(([name, ways]) => `${name}: ${abridged([...ways], MAX_ARGUMENTS).join(', ')}`);
  return paragraphs(`**${headline(outcome, byGroup.size, certain)}**`, bullets(lines));
}

function wayOf({ path, value, direct, through }: Feed): string {
  if (direct) return code(`${path} = ${render(value)}`);
  if (!through) return code(path);
  const { declaration, address, module } = through;
  return `${code(path)} through ${module.usersCall() ? `its ${code(declaration.type)}` : code(address)}`;
}

function headline(outcome: Outcome, count: number, certain: boolean): string {
  const groups = count === 1 ? 'a node group' : `${count} node groups`;
  switch (outcome) {
    case 'replace':
      return `Changing this ${certain ? 'replaces' : 'may replace'} ${groups}.`;
    case 'roll':
      return `Changing this ${certain ? 'rolls' : 'may roll'} every node of ${groups}.`;
    case 'update':
      return `Changing this updates ${groups} in place.`;
    case 'ignored':
      return `Changing this plans nothing: it is under ignore_changes in ${groups}.`;
  }
}

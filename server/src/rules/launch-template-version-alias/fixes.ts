import { templatesOf } from '../../pools/managed/launch-template';
import { ALIASES } from '../../pools/managed/template-version';
import { offered, withFallback, type Fix } from '../../rewrite/fix';
import { quote } from '../../rewrite/hcl-text';
import type { FixId } from '../../rewrite/kinds';
import { askingFix, Rewrite } from '../../rewrite/rewrite';
import { onePerText } from '../common/sharing';
import type { FixContext } from '../rule';
import { shareOneTemplate, type AliasUse, type Attachment } from './alias';
import { dataSourceFix } from './data-source';
import { groupSite, whereWrittenSite, type EditSite } from './edit-sites';
import { callSite } from './passing';
import { referencesTo, safetyOf } from './references';

export const VERSION_QUESTION = {
  prompt: 'Launch template version number (any but the one the group runs now rolls its nodes)',
  pattern: '[1-9][0-9]*',
  example: '1',
};

/** Edits that together reach every use in a finding. */
interface Route {
  readonly id: FixId;
  readonly steps: readonly { readonly use: AliasUse; readonly site: EditSite }[];
}

export function aliasFixes(uses: readonly AliasUse[], context: FixContext): Fix[] {
  const [first] = uses;
  if (!first || uses.some(({ alias }) => alias !== first.alias)) return [];
  const blocks = onePerText(uses, ({ block }) => block.declared);
  const calls = onePerText(uses, ({ group }) => group.module.call?.declaration ?? group.resource.declaration);
  const routeOf = (id: FixId, from: readonly AliasUse[], siteOf: (use: AliasUse) => EditSite | undefined): Route[] => {
    const steps = from.flatMap((use) => {
      const site = siteOf(use);
      return site ? { use, site } : [];
    });
    const reached = new Set(steps.flatMap(({ site }) => site.reached.map(({ block }) => block)));
    return steps.length === from.length && uses.every(({ block }) => reached.has(block)) ? [{ id, steps }] : [];
  };
  const literalSite = whereWrittenSite(first, context);
  const written = routeOf('use-template-version', [first], () => literalSite);
  const atGroups = routeOf('use-template-version', blocks, (use) => groupSite(use, context));
  const atCalls = routeOf('pass-template-version', calls, (use) => callSite(use, context));

  const reference = firstOf([...written, ...atGroups, ...atCalls], referenceFix);
  const read = reference || blocks.length > 1 ? undefined : dataSourceFix(first, context);
  // A number belongs with the caller that knows the template, rather than in a module's default or fallback.
  const isModulesOwn = first.group.module.call !== undefined && literalSite?.module === undefined;
  const pin = firstOf([...(isModulesOwn ? atCalls : []), ...written, ...atGroups], pinFix);
  return offered(reference, read, pin);
}

/** The later routes edit nearer the group, for where the planner objects to the first. */
function firstOf(routes: readonly Route[], fixOf: (route: Route) => Fix | undefined): Fix | undefined {
  for (const [at, route] of routes.entries()) {
    const fix = fixOf(route);
    if (fix) return withFallback(fix, () => firstOf(routes.slice(at + 1), fixOf));
  }
  return undefined;
}

function referenceFix({ id, steps }: Route): Fix | undefined {
  const rewrite = new Rewrite();
  const references: string[] = [];
  for (const { use, site } of steps) {
    const reference = site.module && referencesTo(use, use.alias, site.module).find((each) => site.accepts(each));
    if (!reference || site.reached.some(wouldMakeCycle)) return undefined;
    site.write(rewrite, reference);
    references.push(reference);
  }
  const [only = ''] = references;
  const isShort = new Set(references).size === 1 && only.length <= 80 && !only.includes('\n');
  const named = isShort ? only : `the template's ${ALIASES[steps[0]?.use.alias ?? '$Latest']}`;
  const title = id === 'pass-template-version' ? `Pass ${named} into the module` : `Use ${named}`;
  return rewrite.toFix(id, title, safetyOf(references.join()));
}

/** A template that is named by a literal can depend on its group. */
export function wouldMakeCycle({ group, block }: Attachment): boolean {
  return templatesOf(group.evaluation, block).some(({ module, declaration }) =>
    group.evaluation.dependencies
      .upstreamOf(module.node, declaration)
      .some((upstream) => upstream.declaration === group.resource.declaration && upstream.module === group.module.node),
  );
}

function pinFix({ steps }: Route): Fix | undefined {
  if (!shareOneTemplate(steps.flatMap(({ site }) => site.reached))) return undefined;
  const title = 'Pin to a version number… (edits of the template then wait until you raise it)';
  return askingFix('pin-template-version', title, VERSION_QUESTION, (answer) =>
    steps.reduce((rewrite, { site }) => site.write(rewrite, quote(answer)), new Rewrite()),
  );
}

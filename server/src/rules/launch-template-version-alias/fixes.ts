import { ALIASES } from '../../providers/launch-template';
import { firstFixOf, offered, type Fix } from '../../rewrite/fix';
import type { FixId } from '../../rewrite/kinds';
import { Rewrite } from '../../rewrite/rewrite';
import { quotedOr } from '../common/costs';
import { tidyFix } from '../common/leftovers';
import { onePerText } from '../common/sharing';
import { wouldMakeCycle, type AliasUse } from '../common/templates/attachments';
import { referencesTo, safetyOf } from '../common/templates/references';
import type { FixContext } from '../rule';
import { dataSourceFix } from './data-source';
import { groupSite, whereWrittenSite, type EditSite } from './edit-sites';
import { callSite } from './passing';
import { pinningFix } from './pinning';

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

  // The later routes edit nearer the group, for where the planner objects to the first.
  const reference = firstFixOf([...written, ...atGroups, ...atCalls], referenceFix);
  const read = reference || blocks.length > 1 ? undefined : dataSourceFix(first, context);
  // A number belongs with the caller that knows the template, rather than in a module's default or fallback.
  const isModulesOwn = first.group.module.call !== undefined && literalSite?.module === undefined;
  const routes = [...(isModulesOwn ? atCalls : []), ...written, ...atGroups];
  const pin = pinningFix(
    { id: 'pin-template-version', alias: first.alias, title: 'Pin to a version number…' },
    routes.map(({ steps }) => steps.map(({ site }) => site)),
  );
  return offered(reference, read, pin);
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
  const named = quotedOr(new Set(references), `the template's ${ALIASES[steps[0]?.use.alias ?? '$Latest']}`);
  const title = id === 'pass-template-version' ? `Pass ${named} into the module` : `Use ${named}`;
  const definitions = steps.flatMap(({ site }) => site.module?.definition ?? []);
  return tidyFix(rewrite, definitions, id, title, safetyOf(references.join()));
}

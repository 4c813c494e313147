// For groups that a known module makes, in the module's own inputs.
import { ModuleInstance } from '../../instances/module-instance';
import { usersPath } from '../../instances/places';
import type { ResourceInstance } from '../../instances/resource-instance';
import type { NodeGroup } from '../../pools/node-group';
import { attachmentsOf, type VersionCase } from '../../pools/templates/attachment';
import { templateNamedBy } from '../../pools/templates/launch-template';
import { aliasOf, defaultIsLatest, type Alias } from '../../pools/templates/template-version';
import { ALIASES } from '../../providers/launch-template';
import { offered, type Fix } from '../../rewrite/fix';
import { isLiteral } from '../../rewrite/hcl-text';
import { Rewrite } from '../../rewrite/rewrite';
import { entryNamed } from '../../syntax/key-paths';
import type { Expression } from '../../syntax/tree';
import { unwrap } from '../../syntax/walk';
import { variablesThroughLocals } from '../../terraform/uses';
import { quotedOr, withCosts } from '../common/costs';
import {
  deletionOf,
  groupsHeldBy,
  groupsTaking,
  holderOf,
  settingOf,
  type GroupText,
} from '../common/known-modules/group-text';
import { firstIfKnown, traitsOf } from '../common/known-modules/traits';
import { onePerText } from '../common/sharing';
import { givesNumber, versionCases, wouldMakeCycle } from '../common/templates/attachments';
import { referencesTo, safetyOf } from '../common/templates/references';
import { wouldBe } from '../common/would-be';
import type { FixContext } from '../rule';
import { eachKeyIn } from './edit-sites';
import { pinningFix, type PinSite } from './pinning';

/** Every known module has these names. */
const VERSION = 'launch_template_version';
const CREATES_OWN = 'create_launch_template';
const UPDATES_DEFAULT = 'update_launch_template_default_version';
const BESIDE = ['launch_template_id', 'launch_template_name', CREATES_OWN];

export function moduleVersionFixes(groups: readonly NodeGroup[], context: FixContext): Fix[] {
  const first = firstIfKnown(groups);
  const aliased = groups.flatMap(casesOfGroup).filter(aliasOfCase);
  const alias = aliased[0] && aliasOfCase(aliased[0]);
  if (!first || !alias) return [];
  if (!aliased.every(isFallback)) return offered(deleteAlias(first, context));
  const holders = groups.map(holderOf);
  if (!holders.every((holder) => holder !== undefined)) return [];
  const distinct = onePerText(holders, (holder) => holder);
  // The new input reaches every group of the same text, and some may have a version already.
  const fallsBack = (group: NodeGroup): boolean =>
    casesOfGroup(group).every((each) => aliasOfCase(each) === alias && isFallback(each));
  const reached = distinct.flatMap((holder) => groupsHeldBy(holder, context));
  if (!distinct.every(isOpen) || !reached.every(fallsBack)) return [];
  return offered(addReference(distinct, alias, context), addNumber(distinct, alias, context));
}

function casesOfGroup(group: NodeGroup): VersionCase[] {
  return attachmentsOf(group).flatMap((attachment) => versionCases(attachment));
}

function aliasOfCase({ version }: VersionCase): Alias | undefined {
  return aliasOf(version);
}

/** The version is the module's own, not something that the user wrote. */
function isFallback({ version }: VersionCase): boolean {
  return usersPath(version).length === 0;
}

/** The input is absent or a literal, so that setting it loses nothing. */
function isOpen({ node }: GroupText): boolean {
  const entry = entryNamed(node, VERSION);
  return !entry || isLiterals(entry.value);
}

function addReference(holders: readonly GroupText[], alias: Alias, context: FixContext): Fix | undefined {
  const rewrite = new Rewrite();
  const references = new Set<string>();
  for (const holder of holders) {
    const groups = groupsHeldBy(holder, context);
    const proposals = holder.isConstant || !groups[0] ? [] : proposalsFor(groups[0], alias);
    const reference = proposals.find((text) => groups.every((group) => resolves(group, text, alias)));
    if (reference === undefined) return undefined;
    rewrite.set(holder.file, holder.node, VERSION, reference, BESIDE);
    references.add(reference);
  }
  const title = `Add ${VERSION} = ${quotedOr(references, `the template's ${ALIASES[alias]}`)}`;
  const costs = costsOfSwitch(
    holders.flatMap((holder) => groupsHeldBy(holder, context)),
    CREATES_OWN,
  );
  return rewrite.toFix(
    'add-module-template-version',
    withCosts(title, costs),
    costs.length > 0 ? 'manual' : safetyOf([...references].join()),
  );
}

/** The fix rests on what an input of the module is now, and a variable can make that otherwise. */
function costsOfSwitch(groups: readonly NodeGroup[], input: string): string[] {
  const isOpenIn = (group: NodeGroup): boolean => {
    const [setting, scope] = [settingOf(group, input), holderOf(group)?.context.scope];
    const definition = scope instanceof ModuleInstance ? scope.definition : undefined;
    return !!setting && !!definition && variablesThroughLocals(definition, setting.entry.value).length > 0;
  };
  return groups.some(isOpenIn) ? [`right only while ${input} keeps its value`] : [];
}

function proposalsFor(group: NodeGroup, alias: Alias): string[] {
  const scope = holderOf(group)?.context.scope;
  return scope instanceof ModuleInstance
    ? attachmentsOf(group).flatMap((each) => referencesTo(each, alias, scope))
    : [];
}

function resolves(group: NodeGroup, text: string, alias: Alias): boolean {
  const holder = holderOf(group);
  const tried = holder && wouldBe(text, holder.context);
  // Neither the module's own template nor one that waits for the group can be named in the module's input.
  const isGiven =
    casesOfGroup(group).every((each) => !ownTemplateIn(group, each)) && !attachmentsOf(group).some(wouldMakeCycle);
  return isGiven && tried !== undefined && attachmentsOf(group).every((each) => givesNumber(each, tried, alias));
}

function addNumber(holders: readonly GroupText[], alias: Alias, context: FixContext): Fix | undefined {
  const sites = holders.map((holder): PinSite => {
    const {
      file,
      node,
      isConstant,
      context: { scope },
    } = holder;
    return {
      module: !isConstant && scope instanceof ModuleInstance ? scope : undefined,
      reached: groupsHeldBy(holder, context).flatMap(attachmentsOf),
      eachKeyOf: ({ group }) => (node.kind === 'block' ? eachKeyIn(group.entry?.call.key) : undefined),
      write: (rewrite, text) => rewrite.set(file, node, VERSION, text, BESIDE),
    };
  });
  return pinningFix({ id: 'pin-module-template-version', alias, title: `Add a ${VERSION} number…` }, [sites]);
}

/** With no version given, these modules follow their own template by number. */
function deleteAlias(group: NodeGroup, context: FixContext): Fix | undefined {
  const setting = settingOf(group, VERSION);
  if (!setting || !isLiterals(setting.entry.value)) return undefined;
  const takers = groupsTaking(setting, context);
  const deletion = deletionOf(setting, takers);
  if (!deletion || !takers.every(followsByItself)) return undefined;
  const areOwn = takers.every((taker) => casesOfGroup(taker).every((each) => ownTemplateIn(taker, each)));
  const title = `Delete ${VERSION}: the module then passes the number itself`;
  const costs = costsOfSwitch(takers, UPDATES_DEFAULT);
  return deletion.toFix(
    'delete-module-template-version',
    withCosts(title, costs),
    costs.length > 0 ? 'manual' : areOwn ? 'safe' : 'review',
  );
}

/** A module may follow its own template's default version, which stands for `$Latest` only if it is kept up to date. */
function followsByItself(group: NodeGroup): boolean {
  const { followsOwnTemplate, followsGivenTemplate } = traitsOf(group);
  return casesOfGroup(group).every((each) => {
    const template = ownTemplateIn(group, each);
    if (!template) return followsGivenTemplate && aliasOfCase(each) === '$Latest';
    return followsOwnTemplate && (defaultIsLatest(template) || aliasOfCase(each) === '$Default');
  });
}

function ownTemplateIn({ resource, module }: NodeGroup, { id, name }: VersionCase): ResourceInstance | undefined {
  const template = templateNamedBy(resource, id, name)?.instance;
  return template?.module === module ? template : undefined;
}

/** A module may take the version as a list of one. */
function isLiterals(expression: Expression): boolean {
  const inner = unwrap(expression);
  return inner.kind === 'tuple' ? inner.items.every(isLiterals) : isLiteral(inner);
}

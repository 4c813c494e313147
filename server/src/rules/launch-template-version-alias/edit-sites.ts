// The places at which an alias can be exchanged for something else, each with the groups that the edit would reach.
import type { ModuleInstance } from '../../instances/module-instance';
import { originOf } from '../../instances/places';
import type { NodeGroup } from '../../pools/node-group';
import { attachmentsOf, type Attachment } from '../../pools/templates/attachment';
import { aliasOf } from '../../pools/templates/template-version';
import type { Rewrite } from '../../rewrite/rewrite';
import type { Expression, Node } from '../../syntax/tree';
import { nodesAt } from '../../syntax/walk';
import type { InstanceKey } from '../../terraform/address';
import { isWithin, type Declared } from '../../terraform/declarations';
import { isUsersFile } from '../../terraform/problem';
import { branchesOf } from '../../values/choice';
import { leavesOf } from '../../values/parts';
import { deepTrace } from '../../values/provenance';
import { ancestryOf, type Trace } from '../../values/trace';
import type { Settled, Value } from '../../values/value';
import { groupFinder, isSameNode, onlyGroupsRead, onlyGroupsSee } from '../common/sharing';
import { givesNumber, versionArgumentOf, versionCases, type AliasUse } from '../common/templates/attachments';
import { versionExchange } from '../common/templates/exchange';
import { replaceAmongAlternatives } from '../common/twin-branches';
import { wouldBe } from '../common/would-be';
import type { FixContext } from '../rule';

export interface EditSite {
  /** The module in which the new text is evaluated; undefined where only a constant may stand. */
  readonly module: ModuleInstance | undefined;
  /** Those that would get the new text's value in place of the alias. */
  readonly reached: readonly Attachment[];
  /** Whether a reference is the right number for each of them, and leaves every other group as it is. */
  accepts(reference: string): boolean;
  readonly write: (rewrite: Rewrite, text: string) => Rewrite;
  /** The root's variable whose whole value the alias is. */
  readonly variable?: string | undefined;
  /** What `each.key` is there for one of those reached. */
  readonly eachKeyOf?: (attachment: Attachment) => string | undefined;
}

export function eachKeyIn(key: InstanceKey): string | undefined {
  return typeof key === 'string' ? key : undefined;
}

function literalBehind(value: Value): Declared<Expression> | undefined {
  const site = originOf(value);
  if (site?.node.kind !== 'literal' || !isUsersFile(site.file)) return undefined;
  return site.file.text[site.node.start] === '"' ? { file: site.file, node: site.node } : undefined;
}

function comesFrom(value: Value, literal: Declared<Node>): boolean {
  const written = originOf(value);
  return written !== undefined && isSameNode(written, literal);
}

function shownValuesOf(group: NodeGroup): Value[] {
  return [group.argument('tags') ?? [], group.argument('labels') ?? []].flat().flatMap(leavesOf);
}

function versionsOf({ block }: Attachment): Settled[] {
  return branchesOf(block.body.argument('version'));
}

/** All that went into a version that cannot be known. */
function stepsBehind(version: Settled): Trace[] {
  return version.kind === 'unknown' ? [...ancestryOf(deepTrace(version))] : [];
}

function thoseWithVersion(attachments: readonly Attachment[], matches: (version: Settled) => boolean): Attachment[] {
  return attachments.filter((each) => versionCases(each).some(({ version }) => matches(version)));
}

/** The groups in whose tags, labels or template version a literal has a part. */
const groupsMeeting = groupFinder((group) => {
  const versions = attachmentsOf(group).flatMap(versionsOf);
  const steps = versions.flatMap(stepsBehind);
  const sites = [...[...shownValuesOf(group), ...versions].map(originOf), ...steps.map(({ site }) => site)];
  return sites.flatMap((site) => (site?.node.kind === 'literal' ? site : []));
});

/** The literal itself, outside the `version` argument: in a local, a module call, a default or a var file. */
export function whereWrittenSite(use: AliasUse, context: FixContext): EditSite | undefined {
  const { group, alias, value } = use;
  const [literal, origin] = [literalBehind(value), originOf(value)];
  const scope = origin && group.evaluation.moduleAt(origin.module);
  const version = versionArgumentOf(use);
  if (!literal || !scope || (version && isWithin(literal, version))) return undefined;
  const [top, item] = nodesAt(literal.file.body, literal.node.start);
  const isPrivate =
    top?.kind === 'attribute'
      ? onlyGroupsRead(scope.node, `var.${top.name.text}`)
      : top?.kind === 'block' && item && onlyGroupsSee(scope.node, top, item);
  if (!isPrivate) return undefined;

  const groups = groupsMeeting(literal, context);
  const isTheLiteral = (each: Value): boolean => comesFrom(each, literal);
  const shownElsewhere = groups.flatMap(shownValuesOf);
  const attachments = (groups.length > 0 ? groups : [group]).flatMap(attachmentsOf);
  const reached = thoseWithVersion(attachments, isTheLiteral);
  if (shownElsewhere.some(isTheLiteral) || attachments.some((each) => isComparedWith(each, literal))) return undefined;

  const allowsReferences = top?.kind === 'block' && top.type.text !== 'variable';
  return {
    module: allowsReferences ? scope : undefined,
    reached,
    variable: scope.call ? undefined : variableSetTo(literal.node, top, item),
    accepts: (reference) =>
      reached.every((each) =>
        versionsOf(each)
          .filter(isTheLiteral)
          .every((branch) => {
            const site = originOf(branch);
            const tried = wouldBe(reference, site ? each.group.evaluation.contextAt(site) : each.block.body.context);
            return givesNumber(each, tried, alias, isTheLiteral);
          }),
      ),
    write: (rewrite, text) =>
      replaceAmongAlternatives(rewrite, literal.file, literal.node, text).wrap(literal.file, literal.node),
  };
}

/** By a var file's entry, or by its default. */
function variableSetTo(literal: Node, top: Node | undefined, item: Node | undefined): string | undefined {
  if (top?.kind === 'attribute') return top.value === literal ? top.name.text : undefined;
  const isDefault = top?.kind === 'block' && top.type.text === 'variable' && item?.kind === 'attribute';
  return isDefault && item.value === literal ? top.labels[0]?.text : undefined;
}

/** A module that translates the alias itself, by `== "$Latest"`, would be thrown by anything else. */
function isComparedWith(attachment: Attachment, literal: Declared<Node>): boolean {
  const isLiteral = ({ site }: Trace): boolean => site !== undefined && isSameNode(site, literal);
  const isComparison = ({ site }: Trace): boolean => site?.node.kind === 'binary' && site.node.operator === '==';
  return versionsOf(attachment)
    .map(stepsBehind)
    .some((steps) => steps.some(isLiteral) && steps.some(isComparison));
}

/** The group's own `version` argument. */
export function groupSite(use: AliasUse, context: FixContext): EditSite | undefined {
  const { group, alias } = use;
  const [version, literal] = [versionArgumentOf(use), literalBehind(use.value)];
  const inner = version && literal && isWithin(literal, version) ? literal : undefined;
  const replaces = (each: Settled): boolean => (inner ? comesFrom(each, inner) : aliasOf(each) === alias);
  const exchange = versionExchange(use, { replaces, alias, literal: inner?.node, follows: alias }, context);
  return (
    exchange && {
      ...exchange,
      module: group.module,
      reached: thoseWithVersion(exchange.siblings, replaces),
      eachKeyOf: (each) => eachKeyIn(each.group.resource.key),
    }
  );
}

import { restsOnDefault } from '../../values/provenance';
import { isSequence, type Settled } from '../../values/value';
import { evidenceFor, isTrue } from '../../pools/evidence';
import type { NodeGroup } from '../../pools/node-group';
import type { SourceFile } from '../../syntax/tree';
import { isUsersFile } from '../../project/loader';
import type { ModuleTree } from '../../project/module-tree';
import { knownModuleFixes } from '../common/known-modules';
import type { Occurrence, Rule, Subject } from '../rule';
import { wayToGroup, whereWritten } from '../common/blame';
import { templateNamedBy, templateReferenceOf } from '../common/templates';
import { branchesOf, isBlank, originOf } from '../common/values';
import { isOrCanBe, subjectDoes, subjectIs, usersNameOf } from '../common/wording';
import { emptyTypesFix, unstableFixes } from './fixes';
import { CONSEQUENCES, reachesOf, type Reach } from './reaches';

interface Detail {
  readonly group: NodeGroup;
  /** Empty for an empty `instance_types`. */
  readonly reaches: readonly Reach[];
}

export const unstableValue: Rule<Detail> = {
  id: 'unstable-value',
  summary: 'A value that differs on each plan, such as timestamp(), changes or replaces the group on every apply.',

  *check({ configuration }) {
    const mayHaveCalls = configuration.groups.length > 0 && mentionsUnstableCalls(configuration.evaluation.tree);
    for (const group of configuration.groups) {
      const reaches = mayHaveCalls ? reachesOf(group) : [];
      for (const node of new Set(reaches.map(({ call }) => originOf(call)?.node))) {
        yield* describe(reaches.filter(({ call }) => originOf(call)?.node === node));
      }
      const occurrence = emptyInstanceTypes(group);
      if (occurrence) yield occurrence;
    }
  },

  fixes(occurrences, context) {
    const details = occurrences.map(({ detail }) => detail);
    const [first] = details;
    if (!first) return [];
    const reaches = details.flatMap((detail) => detail.reaches);
    const own = reaches.length > 0 ? unstableFixes(reaches, context) : [emptyTypesFix(first.group) ?? []].flat();
    return own.length > 0 || !first.group.entry
      ? own
      : knownModuleFixes(
          this.id,
          details.map(({ group }) => group),
          context,
        );
  },
};

const mentions = new WeakMap<SourceFile, boolean>();

/** Spares most configurations the evaluation of every argument. A template file may hold a call too. */
function mentionsUnstableCalls(tree: ModuleTree): boolean {
  const mentionsOne = (file: SourceFile): boolean => {
    if (!mentions.has(file))
      mentions.set(file, /(?:timestamp|uuid|bcrypt|templatefile|templatestring)\s*\(/.test(file.text));
    return mentions.get(file) === true;
  };
  return tree.nodes.some(({ definition }) => definition.origin !== 'described' && definition.files.some(mentionsOne));
}

/** One occurrence for all the ways in which one call reaches one group. */
function* describe(reaches: readonly Reach[]): Generator<Occurrence<Detail>> {
  const rank = ({ consequence, certain }: Reach): number => CONSEQUENCES.indexOf(consequence) * 2 + Number(!certain);
  const [gravest] = reaches.toSorted((a, b) => rank(a) - rank(b));
  if (!gravest) return;
  const { group, resource, argument, key, value, call, consequence, certain } = gravest;
  const at = whereWritten(group, call, value);
  const name = call.cause?.kind === 'impure' ? call.cause.name : 'a function';
  const owner = isUsersFile(resource.declaration.file)
    ? resource.declaration.key
    : `the module's ${resource.declaration.type}`;
  const target = `${argument.path}${resource === group.resource ? '' : ` of ${owner}`}`;
  const { file, node } = argument.written;
  const arrival = isUsersFile(file)
    ? [
        {
          file,
          span: node.name,
          message: `It reaches ${key === undefined ? '' : 'an entry of '}${argument.path} here.`,
        },
      ]
    : [];
  yield {
    about: group,
    at,
    severity: consequence === 'replace' && certain ? 'error' : 'warning',
    certain,
    message: (subject) => `${outcomeOf(subject, gravest)}: ${name}() differs each time, and reaches ${target}.`,
    related: wayToGroup(group, at, undefined, arrival),
    detail: { group, reaches },
  };
}

function outcomeOf(subject: Subject, { consequence, certain }: Reach): string {
  switch (consequence) {
    case 'replace':
      return `${subjectIs(subject, certain)} replaced on every apply`;
    case 'roll':
      return `${subjectDoes(subject, certain, 'roll')} every node on every apply`;
    case 'update':
      return `${subjectDoes(subject, certain, 'show')} a diff on every plan`;
    case 'template':
      return `The launch template of ${subject.names} ${certain ? 'shows' : 'may show'} a diff on every plan`;
  }
}

function emptyInstanceTypes(group: NodeGroup): Occurrence<Detail> | undefined {
  const types =
    group.lifecycle.ignores('instance_types') || group.lifecycle.damaged ? undefined : group.argument('instance_types');
  const isEmpty = (value: Settled | undefined): boolean =>
    value !== undefined && isSequence(value) && value.items.length === 0;
  if (!types || !branchesOf(types).some(isEmpty) || group.resource.body.contents.damaged) return undefined;
  const [block] = group.blocks('launch_template');
  const attachment = block ? [block.presence, ...templateReferenceOf(block)] : [];
  // EKS fills in nothing where a template names the type, and a template that cannot be seen may.
  const getsDefault = ([present, id, name]: readonly Settled[]): boolean => {
    const template = isTrue(present) ? templateNamedBy(group.evaluation, id, name)?.instance : undefined;
    if (template?.declaration.mode !== 'managed') return !isTrue(present);
    const { body } = template;
    return (
      branchesOf(body.argument('instance_type')).every(isBlank) &&
      body.blocks('instance_requirements').length === 0 &&
      !body.contents.damaged
    );
  };
  const evidence = evidenceFor(
    group,
    [types, ...attachment],
    ([value, ...rest]) => isEmpty(value) && getsDefault(rest),
  );
  const [value] = evidence?.values ?? [];
  if (!evidence || !value) return undefined;

  const { certain } = evidence;
  const written = group.resource.body.contents.attributes.get('instance_types');
  const at = written && !group.entry ? { file: written.file, span: written.node.value } : whereWritten(group, value);
  const name = usersNameOf(value) ?? 'instance_types';
  return {
    about: group,
    at,
    severity: certain ? 'error' : 'warning',
    certain,
    message: (subject) =>
      `${subjectIs(subject, certain)} replaced on every apply: ${name} ${restsOnDefault(value) ? 'defaults to' : isOrCanBe(types)} an empty list, and EKS fills in an instance type.`,
    related: wayToGroup(group, at, value),
    detail: { group, reaches: [] },
  };
}

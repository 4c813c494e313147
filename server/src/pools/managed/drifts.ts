// What EKS stores otherwise than it is written. The planner and the rules both take these from here.
import { argumentOrNull } from '../../instances/body-instance';
import { quietByInstance, type ResourceInstance } from '../../instances/resource-instance';
import { sendsNone } from '../../plan/argument-verdict';
import { shownBlocks } from '../../plan/block-values';
import { withDoubt } from '../../plan/change';
import { reason } from '../../plan/reason';
import { certainly, possibly } from '../../plan/verdict';
import { AttributePath } from '../../terraform/attribute-path';
import { isBlank } from '../../values/blanks';
import { branchesOf } from '../../values/choice';
import { isSequence, isTrue, UNSET, type Settled } from '../../values/value';
import { evidenceFor, weakened, type Evidence } from '../evidence';
import type { Drift } from '../pool-kind';
import { mayHaveTemplate } from '../templates/attachment';
import { typeInTemplate } from '../templates/contents';
import { evidenceFromTemplate } from '../templates/following';
import { TEMPLATE_VERSION } from '../templates/launch-template';
import { aliasOf } from '../templates/template-version';

export const SSH_KEY = 'ec2_ssh_key';
export const SECURITY_GROUPS = 'source_security_group_ids';
export const DESIRED_SIZE = AttributePath.of('scaling_config', 0, 'desired_size');

export const groupDrifts = quietByInstance(findDrifts);

function findDrifts(group: ResourceInstance): Drift[] {
  return group.lifecycle.damaged ? [] : [...emptyAccess(group), ...aliases(group), ...emptyTypes(group)];
}

type Shown = Pick<Drift, 'kind' | 'path' | 'verdict' | 'after' | 'block'>;

export function drift(symptom: Shown, evidence: Evidence | undefined): Drift[] {
  return evidence ? [withDoubt({ ...symptom, before: symptom.after, standing: true, evidence }, evidence.doubt)] : [];
}

function emptyAccess(group: ResourceInstance): Drift[] {
  const path = AttributePath.of('remote_access');
  return (group.lifecycle.ignores(path) ? [] : group.body.blocks(path.top)).flatMap((block) => {
    if (block.body.damaged) return [];
    const values = [argumentOrNull(block.body, SSH_KEY), block.presence, argumentOrNull(block.body, SECURITY_GROUPS)];
    const lacksKey = (and: (sources: Settled | undefined) => boolean): Evidence | undefined =>
      evidenceFor(
        group,
        values,
        ([key, present, sources]) =>
          isTrue(present) && sendsNone(group, path, [SSH_KEY], [key ?? UNSET]) && and(sources),
      );
    // With security groups and no key the create fails instead. Those that cannot be known are wrong either way.
    const ifEmpty = lacksKey(isBlank);
    const ifUnknown = ifEmpty ? undefined : lacksKey((sources) => sources?.kind === 'unknown');
    const symptom = {
      kind: 'empty-remote-access',
      path,
      verdict: certainly('replace'),
      after: shownBlocks([block]),
      block,
    } as const;
    return drift(symptom, ifEmpty ?? (ifUnknown && weakened(ifUnknown, reason('open-condition'))));
  });
}

function aliases(group: ResourceInstance): Drift[] {
  return (group.lifecycle.ignores(TEMPLATE_VERSION) ? [] : group.body.blocks('launch_template')).flatMap((block) => {
    const version = argumentOrNull(block.body, 'version');
    return [...new Set(branchesOf(version).flatMap((each) => aliasOf(each) ?? []))].flatMap((alias) => {
      // A block that names no template is refused at create, so there is never a group to show a diff.
      if (!mayHaveTemplate(group) && !block.body.damaged) return [];
      const evidence = evidenceFor(
        group,
        [version, block.presence],
        ([each, present]) => isTrue(present) && aliasOf(each) === alias,
      );
      if (!evidence) return [];
      // Every apply with an alias calls UpdateNodegroupVersion.
      const verdict = possibly('roll', reason('nodes-may-stay'), 'update');
      return drift(
        { kind: 'version-alias', path: TEMPLATE_VERSION, verdict, after: evidence.values[0], block },
        evidence,
      );
    });
  });
}

function emptyTypes(group: ResourceInstance): Drift[] {
  const path = AttributePath.of('instance_types');
  const types = group.lifecycle.ignores(path) || group.body.damaged ? undefined : group.body.argument(path.top);
  const isEmpty = (value: Settled | undefined): boolean =>
    value !== undefined && isSequence(value) && value.items.length === 0;
  if (!types || !branchesOf(types).some(isEmpty)) return [];
  const evidence = evidenceFromTemplate(
    group,
    [types, typeInTemplate(group)],
    ([own, other]) => isEmpty(own) && isBlank(other),
  );
  return drift(
    { kind: 'empty-instance-types', path, verdict: certainly('replace'), after: types, block: undefined },
    evidence,
  );
}

export function asksByAlias(group: ResourceInstance): boolean {
  return groupDrifts(group).some(({ kind }) => kind === 'version-alias');
}

// Labels and taints that EKS refuses, or with which no node joins. The provider checks only a taint's length.
import { argumentOrNull } from '../../../instances/body-instance';
import { isKey, isLabelName, LONGEST_LABEL, reservedPrefixOf, stopsKubelet } from '../../../providers/eks-labels';
import { branchesOf, eachBranch } from '../../../values/choice';
import { isSensitive, takenFrom } from '../../../values/provenance';
import { render, SENSITIVE } from '../../../values/render';
import { plainTextOf } from '../../../values/scalar-text';
import { isMapping, isTrue, isWhollyKnown, string, UNSET, type Settled, type Value } from '../../../values/value';
import { evidenceFor } from '../../evidence';
import type { NodeGroup } from '../../node-group';
import type { Refusal } from '../../refusal';
import { templateArgument } from '../../templates/contents';
import { evidenceFromTemplate } from '../../templates/following';
import { runsStockImage, SET_BY_IMAGE } from '../stock-image';

const NAME = 'letters, digits, "-", "_" and ".", with a letter or digit at each end';
const NOT_A_KEY = `a key is an optional domain and "/", then ${NAME}`;

export function labelRefusals(group: NodeGroup): Refusal[] {
  if (group.resource.body.damaged) return [];
  const labels = argumentOrNull(group.resource.body, 'labels');
  const keys = new Set(branchesOf(labels).flatMap((each) => (isMapping(each) ? [...each.entries.keys()] : [])));
  return [...[...keys].sort().flatMap((key) => examineLabel(group, labels, key) ?? []), ...refusedTaints(group)];
}

function examineLabel(group: NodeGroup, labels: Value, key: string): Refusal | undefined {
  const { resource, lifecycle } = group;
  const value = eachBranch(labels, (each) => {
    const member = isMapping(each) ? each.entries.get(key) : undefined;
    return member ? takenFrom(each, member) : UNSET;
  });
  const faultOf = (each: Settled | undefined): string | undefined =>
    isSent(each) ? (faultOfKey(key) ?? faultOfValue(each)) : undefined;
  const shown = isSensitive(value) ? SENSITIVE : render(string(key));

  const refused = branchesOf(value).some(faultOf) && evidenceFor(resource, [value], ([each]) => !!faultOf(each));
  if (refused) {
    return {
      group,
      values: refused.values,
      blamesKey: faultOfKey(key) !== undefined,
      certain: refused.certain,
      doubt: refused.doubt,
      cause: `EKS refuses the label ${shown}, as ${faultOf(refused.values[0])}`,
      sparesLive: lifecycle.ignores('labels'),
      sentWith: ['labels'],
    };
  }

  // With an image of the template's own, the user's script decides what the kubelet is given.
  if (!stopsKubelet(key)) return undefined;
  const imageId = templateArgument(resource, 'image_id');
  const mayBeOpen = !branchesOf(imageId).every(isWhollyKnown);
  // Only beside an id that is not known do the group's own arguments tell which image it runs.
  const telling = SET_BY_IMAGE.filter((name) => mayBeOpen && resource.body.argument(name));
  const stopped = evidenceFromTemplate(
    resource,
    [value, imageId, ...telling.map((name) => argumentOrNull(resource.body, name))],
    ([each, id, ...own]) =>
      isSent(each) && runsStockImage(id, Object.fromEntries(telling.map((name, at) => [name, own[at]]))),
  );
  if (!stopped) return undefined;
  return {
    group,
    values: stopped.values.slice(0, 1),
    blamesKey: true,
    certain: stopped.certain,
    doubt: stopped.doubt,
    cause: `EKS hands the label ${shown} to the kubelet, which may not set it and does not start, so no new node joins`,
    remedy: 'Use a domain of your own, or node.kubernetes.io.',
    sentWith: [],
  };
}

/** The provider leaves out a label that is null. */
function isSent(value: Settled | undefined): value is Settled {
  return value !== undefined && value.kind !== 'null' && value.kind !== 'failure';
}

function faultOfKey(key: string): string | undefined {
  const reserved = reservedPrefixOf(key);
  if (reserved) return `it keeps the prefix ${reserved} for itself`;
  if (key.length > LONGEST_LABEL) return `a key has at most ${LONGEST_LABEL} characters`;
  return isKey(key) ? undefined : NOT_A_KEY;
}

function faultOfValue(value: Settled): string | undefined {
  if (value.kind !== 'string') return undefined;
  if (value.value === '') return 'a value cannot be empty';
  if (value.value.length > LONGEST_LABEL) return `a value has at most ${LONGEST_LABEL} characters`;
  return isLabelName(value.value) ? undefined : `a value is made of ${NAME}, and this is ${render(value)}`;
}

function refusedTaints(group: NodeGroup): Refusal[] {
  // An empty key fails the plan.
  const isRefused = (key: Value | undefined): boolean => plainTextOf(key) !== '' && !isKey(plainTextOf(key));
  return group.blocks('taint').flatMap(({ body, presence }) => {
    const key = argumentOrNull(body, 'key');
    const evidence =
      branchesOf(key).some(isRefused) &&
      evidenceFor(group.resource, [key, presence], ([each, present]) => isTrue(present) && isRefused(each));
    if (!evidence) return [];
    const [refused] = evidence.values as [Settled];
    const cause = `EKS refuses the taint ${render(refused)}, as ${NOT_A_KEY}`;
    const sparesLive = group.lifecycle.ignores('taint');
    return [
      {
        group,
        values: [refused],
        certain: evidence.certain,
        doubt: evidence.doubt,
        cause,
        sparesLive,
        sentWith: ['taint'],
      },
    ];
  });
}

// What a comparison takes for granted about the AWS provider. It is said once for a root, where the major is decided.
import type { Remark } from '../instances/places';
import { changesMajor } from '../plan/major-change';
import type { Comparison } from '../pools/comparison';
import { isAws } from '../providers/type-names';
import { isUsersFile } from '../terraform/problem';

export function assumptionsOnProvider({ planner, groupCount, clusterCount, alsoLists }: Comparison): Remark[] {
  const { after, prior } = planner.pairing;
  const { aws, facts } = after.project;
  const earlier = prior.source?.project;
  const wasOther = earlier !== undefined && changesMajor(earlier, after.project);
  if (!aws.basis || !isUsersFile(aws.basis.file) || (!wasOther && aws.major === facts.awsMajor)) return [];
  if (groupCount + clusterCount === 0 && !after.managedTypes().filter(isAws).some(alsoLists)) return [];

  const release = (major: number): string | undefined => facts.ofAwsMajor(major).releaseOf('aws');
  const sentences = [...new Set([aws.major, ...(wasOther ? [earlier.aws.major] : [])])]
    .filter((major) => facts.ofAwsMajor(major).awsMajor !== major)
    .map(
      (major) => `AWS provider ${major} is taken to behave as ${release(major)}, the nearest that Steadyplan knows.`,
    );
  if (wasOther)
    sentences.unshift(`AWS provider ${aws.major} is taken to plan against what provider ${earlier.aws.major} stored.`);
  return [{ file: aws.basis.file, span: aws.basis.span, message: sentences.join(' ') }];
}

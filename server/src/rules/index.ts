import { deferredInput } from './deferred-input';
import { desiredSizeDrift } from './desired-size-drift';
import { editDestroysGroup } from './edit-destroys-group';
import { editReplacesGroup } from './edit-replaces-group';
import { editReplacesResource } from './edit-replaces-resource';
import { editRollsNodes } from './edit-rolls-nodes';
import { emptyRemoteAccess } from './empty-remote-access';
import { ignoredInput } from './ignored-input';
import { launchTemplateConflict } from './launch-template-conflict';
import { launchTemplateVersionAlias } from './launch-template-version-alias';
import { moduleDependsOn } from './module-depends-on';
import { nameCollision } from './name-collision';
import { randomName } from './random-name';
import type { Rule } from './rule';
import { unstableValue } from './unstable-value';

/** Every rule that looks at Terraform. */
export const RULES: readonly Rule[] = [
  emptyRemoteAccess,
  launchTemplateVersionAlias,
  randomName,
  nameCollision,
  deferredInput,
  unstableValue,
  launchTemplateConflict,
  desiredSizeDrift,
  moduleDependsOn,
  ignoredInput,
  editReplacesGroup,
  editDestroysGroup,
  editRollsNodes,
  editReplacesResource,
];

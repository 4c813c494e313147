import { isUsersStep, nameOfStep } from '../../instances/places';
import type { ResourceInstance } from '../../instances/resource-instance';
import type { PlannedChange } from '../../pools/comparison';
import type { NodeGroup } from '../../pools/node-group';
import type { PoolKind } from '../../pools/pool-kind';
import { isUsersFile } from '../../terraform/problem';
import { isSensitive, restsOnDefault } from '../../values/provenance';
import { pathOf } from '../../values/trace';
import type { Value } from '../../values/value';
import type { Subject } from '../rule';

/** `"a" is`, `"a" and "b" are`, or `"a" may be`. */
export function subjectIs({ names, plural }: Subject, certain: boolean): string {
  return `${names} ${certain ? (plural ? 'are' : 'is') : 'may be'}`;
}

/** `"a" shows`, `"a" and "b" show`, or `"a" may show`. */
export function subjectDoes({ names, plural }: Subject, certain: boolean, verb: string): string {
  return `${names} ${certain ? (plural ? verb : `${verb}s`) : `may ${verb}`}`;
}

export const LOSS_VERBS = {
  destroy: ['destroys', 'may destroy'],
  replace: ['replaces', 'may replace'],
  roll: ['rolls every node of', 'may roll every node of'],
} as const;

/** The effects that cost a pool its nodes. */
export type Loss = keyof typeof LOSS_VERBS;

export function isLoss(effect: string): effect is Loss {
  return Object.hasOwn(LOSS_VERBS, effect);
}

/** What an edit or a plan does, up to the name of what it does that to. */
export function verbFor(effect: Loss, certain: boolean): string {
  return LOSS_VERBS[effect][certain ? 0 : 1];
}

export function rollingSentence(kind: PoolKind | undefined): string {
  return `The plan says "update in-place", and ${kind?.rolling}.`;
}

/** The user's name for a value, such as `var.key` or `local.key`, if it passed through one whole. */
export function usersNameOf(value: Value): string | undefined {
  const named = pathOf(value.trace).find(
    (step) => isUsersStep(step) && (step.step === 'variable' || step.step === 'local'),
  );
  return named && nameOfStep(named);
}

/** Its label means nothing to the user where someone else's module declares it. */
export function nameOfResource({ declaration }: ResourceInstance): string {
  return isUsersFile(declaration.file) ? declaration.key : `the module's ${declaration.type}`;
}

/** `is null`, `defaults to ""` or `can be null`. Of a sensitive value it says only that it is empty. */
export function emptinessOf(value: Value, whole: Value | undefined): string {
  const shown = isSensitive(value) ? 'an empty value' : value.kind === 'null' ? 'null' : '""';
  return being(shown, value, whole);
}

/** What follows a name to say that one branch of its value is `shown`. */
export function being(shown: string, value: Value, whole: Value | undefined): string {
  if (pathOf(value.trace).some(({ step }) => step === 'default')) return `defaults to ${shown}`;
  if (restsOnDefault(value)) return `is ${shown} by default`;
  return `${whole?.kind === 'choice' ? 'can be' : 'is'} ${shown}`;
}

export const ORDERS = {
  'destroy-first': {
    ofPool: 'old nodes go first',
    ofOther: 'the old one goes first',
    asVerb: 'destroys the old group first',
  },
  'create-first': {
    ofPool: 'new nodes come first',
    ofOther: 'the new one comes first',
    asVerb: 'creates the new group first',
  },
};

/** A clause on an argument whose changes a group ignores. `quote` marks Terraform's own word. */
export function whoIgnores({ entry }: NodeGroup, quote: (text: string) => string = String): string {
  return entry ? 'the module ignores changes to it' : `it is under ${quote('ignore_changes')}`;
}

/** A sentence on a replacement under `destroy = false`, which takes the place of one on the order. */
export function leftRunning({ after }: PlannedChange, thing: string): string | undefined {
  return after?.lifecycle.forgets ? `The old ${thing} is left running, outside the state.` : undefined;
}

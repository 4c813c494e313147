import { SETTINGS_FILE } from '../terraform/file-kinds';

/** Why a verdict is not certain. */
export interface Reason {
  readonly kind: keyof typeof REASONS;
  /** The address, file or other thing that it is about. */
  readonly subject?: string;
  /** The doubt further upstream that this one follows from. */
  readonly because?: Reason | undefined;
}

interface Meaning {
  /** Nothing points to a change: we merely cannot rule one out. Such a doubt is told, but raises no alarm. */
  readonly isBlind: boolean;
  readonly words: (subject: string) => string;
}

const hint = (words: string | Meaning['words']): Meaning => ({
  isBlind: false,
  words: typeof words === 'string' ? () => words : words,
});
const blind = (words: string | Meaning['words']): Meaning => ({ ...hint(words), isBlind: true });

const COMPLETE = `${SETTINGS_FILE} calls the environment complete`;

const REASONS = {
  // What the inputs are
  'on-a-default': hint(`it rests on a default, which a run may override unless ${COMPLETE}`),
  'open-condition': hint('it depends on a value that is not known here'),
  'off-by-default': hint(`it exists only where a run overrides a default, which none does if ${COMPLETE}`),
  'other-environments': hint('the baseline has other environments'),
  'release-in-doubt': hint((doubt) => doubt),
  'inputs-in-doubt': hint((doubt) => doubt),
  'default-changes': hint((input) => `the default of ${input} changes`),
  'type-changes': blind((input) => `the type or a default of ${input} changes`),
  'file-changes': blind((file) => `${file} changes, and we cannot tell whether it is read`),
  'other-elements': blind('the edit changes a for_each whose elements are not known here'),
  'parts-may-be-marked': hint('which of its parts are sensitive may differ, and the state records that'),
  'alias-may-find': hint('the apply makes a new version of the template, which the alias may pick up at once'),
  'try-drops-mark': hint('try() of an unknown value is not sensitive in the plan, and the state records that it is'),
  'branch-may-mark': hint('from Terraform 1.10 on, either branch of a conditional makes its result sensitive'),
  'marks-may-trigger': hint('only its sensitivity changes, which sets off a trigger in Terraform and not in OpenTofu'),
  'trigger-may-miss': hint(
    'a trigger finds a key of a map only as ["key"], and an attribute of an object only as .name',
  ),
  'open-blocks': hint('the number of blocks is not known here'),
  'moved-by-opentofu': hint(
    'when a module call gains or loses count, Terraform makes all in it anew and OpenTofu moves it',
  ),
  'either-program': hint('without a lifecycle block, Terraform destroys what is removed and OpenTofu forgets it'),
  'may-be-kept': hint('with destroy = false, the old one may be left running instead'),

  // What the live values are
  'not-comparable': hint('the old and the new value cannot be compared without the state'),
  'was-not-set': hint('it was not set, so its live value is not known'),
  'was-ignored': hint('its changes were ignored, so its live value is not known'),
  'default-is-written': blind((past) => `${past}, and the new value is the default, which the live one need not be`),
  'creator-was-admin': hint(
    'only the state tells whether bootstrap_cluster_creator_admin_permissions was true, as it is for most clusters',
  ),
  'may-be-respelled': hint("the provider may take the state's value for another spelling of the same"),
  imported: blind('it is imported, and what it takes over is not known here'),

  // What the provider does
  'provider-decides': hint('the provider decides by the values'),
  'provider-may-ignore': hint('the provider ignores some differences in it'),
  'other-default': hint((major) => `left out, it is something else in AWS provider ${major}`),
  'argument-gone': blind((major) => `AWS provider ${major} has no such argument, so the plan fails`),
  'provider-unknown': blind('we do not know what the provider does with it'),
  'region-removed': blind("it goes back to the provider's region"),
  'provider-changes': blind((setting) => `the provider's ${setting} changes`),
  'own-tags-may-win': hint("its own tags may override the provider's default tags"),
  'other-version': hint('the group may use another version of its template than the one that is written'),
  'alias-may-match': hint('the alias may stand for that very version'),
  'unknown-until-apply': hint('the value is not known until apply, and may come out as it was'),
  'read-may-match': hint('the deferred read may give the same version'),
  'template-may-keep': hint('the template may keep its version'),
  'on-demand-share': hint('Auto Scaling replaces only as many nodes as the new On-Demand share needs'),
  'nodes-may-stay': hint('EKS may leave alone nodes that already run that version'),
  'refresh-may-start': hint('it has an instance refresh, and we cannot see whether this starts it'),
  'matching-nodes-stay': hint('with skip_matching, nodes that already match are left alone'),

  // What happens upstream
  'may-be-created': hint((address) => `${address} may be created`),
  'may-be-replaced': hint((address) => `${address} may be replaced`),
  'may-be-updated': hint((address) => `${address} may be updated`),
  'may-change': hint((address) => `${address} may change`),
  'may-be-deferred': hint((address) => `reading ${address} may be deferred`),
  'other-answer': hint((address) => `${address} may now read something else`),
  'may-be-cut-short': hint((name) => `what is taken from ${name}() may stay the same between plans`),
  'read-whole': blind((address) => `we cannot tell which attributes of ${address} are read`),
  'output-changes': blind((output) => `${output} may change, and we cannot tell which outputs are read`),
  'inputs-change': blind((call) => `the inputs of ${call} change, and we cannot see what that does to its outputs`),

  // Whether it exists
  'may-not-exist': hint('whether it exists depends on a value that is not known here'),
  'now-optional': hint('whether it exists now depends on a value that is not known here'),
  'other-condition': blind('whether it exists now depends on a value that is not known here'),
  'other-keys': hint('count and for_each give other keys, and which instances there are is not known here'),
  'may-be-new': blind('it may not have existed before'),
  'not-followed': blind((call) => `${call} cannot be followed`),
  'not-described': blind((call) => `only part of ${call} is described`),
  'open-instances': blind((block) => `the instances of ${block} are not known here`),

  // What we could not read
  'not-evaluated': blind((why) => `it cannot be evaluated: ${why}`),
  'syntax-error': blind((where) => `${where} has a syntax error`),
} as const;

export function reason(kind: Reason['kind'], subject?: { toString(): string }, because?: Reason): Reason {
  return { kind, subject: subject?.toString(), because };
}

export function isBlind({ kind, because }: Reason): boolean {
  return REASONS[kind].isBlind || (because !== undefined && isBlind(because));
}

export function isOnDefault({ kind }: Reason): boolean {
  return kind === 'on-a-default';
}

/** A clause: the reason itself, and the doubt where it all starts. */
export function wordsFor(start: Reason): string {
  const say = ({ kind, subject = '' }: Reason): string => REASONS[kind].words(subject);
  let origin = start;
  while (origin.because) origin = origin.because;
  return origin === start ? say(start) : `${say(start)}: ${say(origin)}`;
}

// A value as a hash that is the same in every checkout. Comments hold what is made of these, so it must not change.
import { cached } from '../../text/caching';
import { sha256Hex } from '../../text/sha256';
import { termOf } from '../../values/term';
import { ingredientsOf, isMapping, isSequence, type Value } from '../../values/value';

const BASE64 = /^[A-Za-z\d+/]{16,}={0,2}$/;

export function hashOf(parts: readonly unknown[]): string {
  return sha256Hex(JSON.stringify(parts));
}

/** `root` is the folder that an absolute path in a value is likely to start with. */
export function valueDigests(root: string): (value: Value) => string {
  const partsOf = (value: Value): unknown[] => {
    if (value.kind === 'string') return ['text', portable(value.value, root)];
    if (isMapping(value)) return ['map', [...value.entries].map(([key, member]) => digestOf(member) + key).sort()];
    const made = value.kind === 'unknown' ? value.operation : value.kind === 'choice' && 'choice';
    const name = isSequence(value) ? 'list' : made;
    const files = value.kind === 'unknown' && value.cause?.kind === 'files' ? value.cause.contents : [];
    return name
      ? [
          name,
          [...ingredientsOf(value)].map(digestOf),
          ...files.map((bytes) => portable(Buffer.from(bytes).toString('latin1'), root)),
        ]
      : [portable(termOf(value), root)];
  };
  const digestOf: (value: Value) => string = cached((value: Value) => hashOf(partsOf(value)));
  return digestOf;
}

/** Without the line ends that a checkout gave to a heredoc or a script, even once that is encoded. */
function portable(text: string, root: string): string {
  const plain = BASE64.test(text) ? `${Buffer.from(text, 'base64').toString('latin1')} in base64` : text;
  return (root.length > 1 ? plain.replaceAll(root, '.') : plain).replace(/\r(?=\n)|\\r(?=\\n)/g, '');
}

// Made-up values for each argument, improved from what the provider says is wrong with them.
import type { Complaint } from './provider-client';
import { isWithin } from './schema';
import type { ValueType } from './schema';
import type { Value } from './values';

type Scalar = string | number | boolean;

interface Format {
  /** Arguments whose path matches start with this format. */
  readonly path?: RegExp;
  /** Any other takes it on a complaint that matches. */
  readonly complaint?: RegExp;
  readonly values: readonly [string, string];
}

const policy = (action: string): string =>
  JSON.stringify({ Version: '2012-10-17', Statement: [{ Effect: 'Allow', Action: action, Resource: '*' }] });

const FORMATS: readonly Format[] = [
  { path: /^region$/, values: ['us-west-2', 'eu-west-1'] },
  {
    path: /(^|[._])arns?$/,
    complaint: /\bARN\b/,
    values: ['arn:aws:iam::111122223333:role/one', 'arn:aws:iam::111122223333:role/two'],
  },
  {
    path: /(policy|json|document)$/,
    complaint: /JSON/,
    values: [policy('s3:GetObject'), policy('s3:PutObject')],
  },
  { path: /ipv6_cidr/, values: ['2001:db8:1::/56', '2001:db8:2::/56'] },
  { path: /cidr/, complaint: /CIDR/, values: ['10.1.0.0/16', '10.2.0.0/16'] },
  { path: /account_ids?$/, complaint: /account ID/i, values: ['111122223333', '444455556666'] },
  { complaint: /RFC ?3339/, values: ['2030-01-01T00:00:00Z', '2031-01-01T00:00:00Z'] },
  { complaint: /RFC ?3339 ?duration|ISO ?8601/i, values: ['P1D', 'P2D'] },
  { complaint: /duration/i, values: ['1h0m0s', '2h0m0s'] },
  { complaint: /ddd:hh24:mi|once.a.week/i, values: ['mon:01:00-mon:02:00', 'tue:01:00-tue:02:00'] },
  { complaint: /IPv4|IP address/, values: ['10.0.0.1', '10.0.0.2'] },
  { complaint: /S3 URI/i, values: ['s3://bucket/one', 's3://bucket/two'] },
  { complaint: /as (a )?bool/i, values: ['true', 'false'] },
];
const ENUMERATION = /(?:one of:?|Valid Values:) \[([^\]]*)\]/;
const LOWER_BOUND = /(?:in the range \(|at least \(?|must be between )(\d+)/;
/** Of a longer enumeration, only this many values are tried. */
const MAX_VALUES = 8;

export class Samples {
  private readonly leaves = new Map<string, readonly Scalar[]>();

  /** Sample 0 and sample 1 differ wherever the type allows. */
  value(path: string, type: ValueType, sample: number): Value {
    if (type === 'dynamic') return [Buffer.from('"string"'), this.value(path, 'string', sample)];
    if (typeof type === 'string') {
      if (!this.leaves.has(path)) this.leaves.set(path, firstGuess(path, type));
      const values = this.leaves.get(path) ?? [];
      return values[sample % values.length] ?? null;
    }
    if (type[0] === 'object') {
      const fields = Object.entries(type[1]);
      return Object.fromEntries(fields.map(([name, each]) => [name, this.value(`${path}.${name}`, each, sample)]));
    }
    const element = this.value(path, type[1], sample);
    return type[0] === 'map' ? { key: element } : [element];
  }

  /** How many different samples there are. */
  count(path: string): number {
    return this.leaves.get(path)?.length ?? 2;
  }

  /** Returns whether the complaint taught anything. */
  learn(complaint: Complaint): boolean {
    const path = this.leafOf(complaint);
    const before = path === undefined ? undefined : this.leaves.get(path);
    const after = before && suggestedBy(complaint.text, before);
    if (path === undefined || !after?.length || String(after) === String(before)) return false;
    this.leaves.set(path, after);
    return true;
  }

  /** The protocol cuts a path short at a set, but the message spells all of it out. */
  private leafOf({ path, text }: Complaint): string | undefined {
    if (this.leaves.has(path)) return path;
    let plain = text.replace(/\.\d+\b/g, '');
    for (let before = ''; before !== plain;) [before, plain] = [plain, plain.replace(/\[[^[\]]*\]/g, '')];
    const named = new Set(plain.match(/\w+(\.\w+)*/g));
    return [...this.leaves.keys()].find((leaf) => path !== '' && isWithin(leaf, path) && named.has(leaf));
  }
}

function firstGuess(path: string, type: 'string' | 'number' | 'bool'): readonly Scalar[] {
  if (type === 'bool') return [true, false];
  if (type === 'number') return [1, 2];
  // Digits pass as names, as versions and as numbers kept in strings.
  return FORMATS.find((format) => format.path?.test(path))?.values ?? ['1', '2'];
}

function suggestedBy(text: string, [refused]: readonly Scalar[]): readonly Scalar[] | undefined {
  if (typeof refused === 'boolean') return undefined;
  const listed = ENUMERATION.exec(text)?.[1];
  // "one of" also introduces lists of arguments that exclude each other.
  if (listed !== undefined && !/Attribute Combination/.test(text)) {
    const words = listed.includes('"') ? [...listed.matchAll(/"([^"]*)"/g)].map(([, word]) => word) : listed.split(' ');
    const values = [...new Set(words)].flatMap((word) => (word ? [typeof refused === 'number' ? +word : word] : []));
    // A provider may list them in the order of a Go map, which differs from run to run.
    return values
      .filter((value) => value !== 0)
      .sort()
      .slice(0, MAX_VALUES);
  }
  if (typeof refused === 'string') return FORMATS.findLast((format) => format.complaint?.test(text))?.values;
  const bound = LOWER_BOUND.exec(text)?.[1];
  return bound === undefined || +bound === 0 ? undefined : [+bound, +bound + 1];
}

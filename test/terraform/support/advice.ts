// Proofs of the hover's traps, notes and ways around. Each quotes the words that it stands behind.
import { expect } from 'vitest';
import type { RealEffect } from '../../../tools/lab/outcome';
import { WORKERS } from './hcl';
import type { Claim, Needs, Proof } from './proof';
import { groupEffects, type Site, type TextEdit } from './site';

export const ADD_SUBNET: TextEdit = ['"subnet-b"]', '"subnet-b", "subnet-c"]'];
export const KEYS = 'remote_access remote_access.ec2_ssh_key';

/** The arguments whose hover says it, then the words. */
type Quote = readonly [argumentPaths: string, words: string];

export function advice(title: string, quotes: Quote[], run: (site: Site) => Promise<void>, needs: Needs = {}): Proof {
  const covers = quotes.map(([paths, quote]): Claim => ({ kind: 'advice', arguments: paths.split(' '), quote }));
  return { title, covers, run, ...needs };
}

/** Applies the text, then each edit in turn, and expects each edit's effect on the group. */
export function edits(text: string, ...steps: [edit: TextEdit, effect: RealEffect][]) {
  return async (site: Site) => {
    await site.write(text).apply();
    for (const [edit, effect] of steps) {
      expect(groupEffects(await site.edit(edit).apply())[WORKERS] ?? 'none', edit.join(' to ')).toBe(effect);
    }
  };
}

export function failsAtCreate(text: string, reply: RegExp) {
  return async (site: Site) => {
    const { failures } = await site.write(text).attempt('apply');
    expect(failures).toMatchObject([{ stage: 'apply', address: WORKERS, message: expect.stringMatching(reply) }]);
  };
}

export function recurs(text: string, effect: RealEffect) {
  return async (site: Site) => {
    await site.write(text).apply();
    await site.apply();
    expect(groupEffects(await site.plan())).toEqual({ [WORKERS]: effect });
  };
}

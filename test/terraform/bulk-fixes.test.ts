import { expect, test } from 'vitest';
import { composeFaults, composeOpenFaults } from './composed/faults';
import { tryFixes } from './composed/fix-trial';
import { inLab } from './explore/lab';

// To look into a failure: npm run explore -- --seed 1 --fixes 32 --out FOLDER, or --seed 2 --fixes 16 --open
test('no bulk fix changes anything now, or makes a later edit of the template worse', async () => {
  const faults = [...composeFaults(1, 32), ...composeOpenFaults(2, 16)];
  const trials = (await inLab({ program: 'terraform', awsMajor: 3 }, faults, tryFixes)).flat();
  expect(trials.flatMap(({ title, level, harms }) => harms.map((harm) => `${title} (${level}): ${harm}`))).toEqual([]);

  // Offering no fix at all would be harmless too.
  expect(new Set(trials.map(({ level }) => level))).toEqual(new Set(['safe', 'review']));
  expect(trials.length).toBeGreaterThanOrEqual(faults.length / 4);
});

import { defineConfig } from 'vitest/config';

const MINUTES = 60_000;

export default defineConfig({
  test: {
    include: ['test/terraform/**/*.test.ts'],
    // A file's hook applies whole configurations; its tests then read the results.
    hookTimeout: 20 * MINUTES,
    testTimeout: 10 * MINUTES,
    // Much of an apply is the provider sleeping between polls, so one more worker than two cores pays.
    maxWorkers: 3,
  },
});

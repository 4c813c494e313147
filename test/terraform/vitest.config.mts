import { defineConfig } from 'vitest/config';

const MINUTES = 60_000;

export default defineConfig({
  test: {
    include: ['test/terraform/**/*.test.ts'],
    chaiConfig: { truncateThreshold: 0 },
    // A file's proofs all run at once and share Terraform's runs, so each lasts about as long as the file.
    maxConcurrency: 1000,
    testTimeout: 30 * MINUTES,
    hookTimeout: 10 * MINUTES,
    // Much of an apply is the provider sleeping between polls, so one more worker than two cores pays.
    maxWorkers: 3,
  },
});

import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // These two need programs beyond Node and git, and have their own commands.
    exclude: ['test/terraform/**', 'test/editor/**'],
    testTimeout: 60_000,
  },
});

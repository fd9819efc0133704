import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{packages,stacks,test,bench}/**/*.test.ts'],
    setupFiles: ['test/support/no-real-aws.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 2,
  },
});

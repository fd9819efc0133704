import { configDefaults, defineConfig } from 'vitest/config';

// Their tools take long to install, so that happens only when one of these files runs.
const AWS_SUITES = ['test/aws/**/*.test.ts', 'test/contract/aws.test.ts', 'stacks/*.test.ts'];
const CLIENT_SUITES = ['test/clients/*.test.ts'];

export default defineConfig({
  test: {
    setupFiles: ['test/support/no-real-aws.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 2,
    projects: [
      {
        extends: true,
        test: {
          name: 'local',
          include: ['{packages,test,bench}/**/*.test.ts'],
          exclude: [...configDefaults.exclude, ...AWS_SUITES, ...CLIENT_SUITES],
        },
      },
      { extends: true, test: { name: 'aws', include: AWS_SUITES, globalSetup: ['test/aws/harness/install-tools.ts'] } },
      { extends: true, test: { name: 'clients', include: CLIENT_SUITES, globalSetup: ['test/clients/install.ts'] } },
    ],
  },
});

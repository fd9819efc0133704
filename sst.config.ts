import type { SSTConfig } from 'sst';
import { type MasticProps, MasticStack } from './stacks/mastic.ts';

/** Your stack properties, by stage. docs/aws.md lists them. */
const stages: Record<string, Omit<MasticProps, 'stage'>> = {
  // prod: { existingBucket: 'acme-lake', readLocations: ['s3://acme-logs/web/'] },
};

export default {
  config: () => ({ name: 'mastic', bootstrap: { useCdkBucket: true } }),
  stacks(app) {
    const { stage, account, region } = app;
    const overrides = JSON.parse(process.env.MASTIC_STACK_PROPERTIES ?? '{}');
    new MasticStack(app, `${stage}-mastic`, { ...stages[stage], ...overrides, stage }, { env: { account, region } });
  },
} satisfies SSTConfig;

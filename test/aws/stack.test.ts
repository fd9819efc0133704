import { afterAll, beforeAll, describe } from 'vitest';
import { openStage } from '#aws/open-stage.ts';
import { deployToEmulator } from '../../scripts/aws/deploy-to-emulator.ts';
import { CONNECTION_GRANTS, connectionsOnAws } from '../connections/stage.ts';
import { runtimeContract } from '../contract/runtime.ts';
import { scenarios } from '../scenarios/index.ts';
import { TEST_TASK_BYTES } from '../support/task-bytes.ts';
import { apiOnStage } from './api-on-stage.ts';
import { audit } from './audit.ts';
import { dividedStages } from './divided-stages.ts';
import { failingRuns } from './failing-runs.ts';
import { fileEvents } from './file-events.ts';
import { glueMirror, MIRROR_PROPERTIES } from './glue-mirror.ts';
import { openEmulator, resourceName } from './harness/emulator.ts';
import { hasPython } from './harness/python.ts';
import { attachStage } from './harness/stage.ts';
import { jobsOnAws } from './jobs.ts';
import { ownApp } from './own-app.ts';
import { pastOneLambda } from './past-one-lambda.ts';
import { reachingAStage } from './reaching-a-stage.ts';

// One file, so that one deployment serves every suite and the audit sees all their calls.
describe.skipIf(!hasPython)('the stack, deployed by SST on an emulator (needs Python 3)', () => {
  let aws;
  let stage;
  let runtime;

  beforeAll(async () => {
    const name = resourceName('test');
    aws = await openEmulator('ministack');
    const { CliPolicy } = await deployToEmulator(aws.proxy.endpoint, name, {
      ...CONNECTION_GRANTS,
      ...MIRROR_PROPERTIES,
      taskBytes: TEST_TASK_BYTES,
    });
    stage = await attachStage(aws, name, CliPolicy);
    runtime = await openStage(name);
  }, 600_000);

  afterAll(() => aws?.close());

  scenarios(async () => stage.driver);
  fileEvents(() => stage);
  failingRuns(() => stage);
  pastOneLambda(() => stage);
  dividedStages(() => stage);
  jobsOnAws(() => stage);
  connectionsOnAws(() => stage);
  glueMirror(() => stage);
  apiOnStage(() => stage);
  runtimeContract(() => runtime);
  reachingAStage(() => stage);
  ownApp(() => aws);
  audit(() => stage);
});

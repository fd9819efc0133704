import { ArnFormat, type Stack } from 'aws-cdk-lib';
import { configParameterName, stageResourceName } from '../packages/aws/src/stage-config.ts';

/** Built from the name, since the state machine refers to the functions that need its ARN. */
export const statesArn = (stack: Stack, resource: 'stateMachine' | 'execution', stage: string): string =>
  stack.formatArn({
    service: 'states',
    resource,
    resourceName: stageResourceName(stage),
    arnFormat: ArnFormat.COLON_RESOURCE_NAME,
  });

/** The rules that `mastic apply` puts on the default bus. No stage's name has a dot. */
export const triggerRulesArn = (stack: Stack, stage: string): string =>
  stack.formatArn({ service: 'events', resource: 'rule', resourceName: `${stageResourceName(stage)}.*` });

export const configArn = (stack: Stack, stage: string): string =>
  stack.formatArn({ service: 'ssm', resource: `parameter${configParameterName(stage)}` });

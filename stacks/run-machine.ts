import { Duration } from 'aws-cdk-lib';
import {
  Choice,
  Condition,
  DefinitionBody,
  Errors,
  Fail,
  JitterType,
  JsonPath,
  LogLevel,
  Map as MapState,
  StateMachine,
  Succeed,
} from 'aws-cdk-lib/aws-stepfunctions';
import { LambdaInvoke, type LambdaInvokeProps } from 'aws-cdk-lib/aws-stepfunctions-tasks';
import { Construct } from 'constructs';
import { stageResourceName } from '../packages/aws/src/stage-config.ts';
import { type Functions, logGroup } from './functions.ts';
import type { Settings } from './properties.ts';

/** Plan, then transform and commit for as many rounds as it takes. The state is a `NextStep`. */
export function runMachine(parent: Construct, functions: Functions, settings: Settings): StateMachine {
  const scope = new Construct(parent, 'Runs');
  const plan = step(scope, 'Plan', { lambdaFunction: functions.plan });
  const commit = step(scope, 'Commit', { lambdaFunction: functions.commit });
  // An inline Map is enough: a round has at most 40 shards, however many files.
  const fanOut = new MapState(scope, 'Each shard', {
    itemsPath: '$.shards',
    itemSelector: { 'run.$': '$.run', 'round.$': '$.round', 'shard.$': '$$.Map.Item.Value' },
    maxConcurrency: settings.transformConcurrency,
    resultPath: JsonPath.DISCARD,
  }).itemProcessor(step(scope, 'Transform', { lambdaFunction: functions.transform }));

  const fail = step(scope, 'Record failure', { lambdaFunction: functions.fail });
  fail.next(new Fail(scope, 'Failed', { error: 'RunFailed', cause: 'See `mastic runs` for the reason.' }));
  for (const state of [plan, fanOut, commit]) state.addCatch(fail, { resultPath: '$.error' });

  const next = new Choice(scope, 'More to transform?');
  next.when(Condition.stringEquals('$.kind', 'transform'), fanOut.next(commit).next(next));
  next.otherwise(new Succeed(scope, 'Done'));

  return new StateMachine(scope, 'Machine', {
    stateMachineName: stageResourceName(settings.stage),
    definitionBody: DefinitionBody.fromChainable(plan.next(next)),
    timeout: Duration.hours(settings.runTimeoutHours),
    logs: { destination: logGroup(scope, settings), level: LogLevel.ERROR },
  });
}

/** The first rule that matches an error decides. */
function step(scope: Construct, name: string, { lambdaFunction }: Pick<LambdaInvokeProps, 'lambdaFunction'>) {
  const jitterStrategy = JitterType.FULL;
  return (
    new LambdaInvoke(scope, name, { lambdaFunction, payloadResponseOnly: true, retryOnServiceExceptions: false })
      .addRetry({ errors: ['MasticError'], maxAttempts: 0 })
      // Other runs may hold all of a small account's concurrency for as long as their functions last.
      .addRetry({
        errors: ['Lambda.TooManyRequestsException'],
        interval: Duration.seconds(2),
        maxDelay: Duration.minutes(2),
        maxAttempts: 40,
        jitterStrategy,
      })
      .addRetry({ errors: [Errors.ALL], interval: Duration.seconds(2), backoffRate: 3, maxAttempts: 3, jitterStrategy })
  );
}

import { Duration } from 'aws-cdk-lib';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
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
import { LambdaInvoke } from 'aws-cdk-lib/aws-stepfunctions-tasks';
import { Construct } from 'constructs';
import { stageResourceName } from '../packages/aws/src/stage-config.ts';
import { type Functions, logGroup } from './functions.ts';
import type { Settings } from './properties.ts';

/** Plan, then transform and commit for as many rounds as it takes. The state is a `NextStep`. */
export function runMachine(parent: Construct, functions: Functions, settings: Settings): StateMachine {
  const scope = new Construct(parent, 'Runs');
  const plan = step(scope, 'Plan', functions.plan);
  const commit = step(scope, 'Commit', functions.commit);
  const transforms = eachShard(scope, 'Transform', functions.transform, settings);
  const scripts = eachShard(scope, 'Run script', functions.script, settings);

  const fail = step(scope, 'Record failure', functions.fail);
  fail.next(new Fail(scope, 'Failed', { error: 'RunFailed', cause: 'See `mastic runs` for the reason.' }));
  for (const state of [plan, transforms, scripts, commit]) state.addCatch(fail, { resultPath: '$.error' });

  const next = new Choice(scope, 'What next?')
    .when(Condition.stringEquals('$.kind', 'done'), new Succeed(scope, 'Done'))
    .when(Condition.stringEquals('$.worker', 'engine'), transforms.next(commit))
    .otherwise(scripts.next(commit));
  commit.next(next);

  return new StateMachine(scope, 'Machine', {
    stateMachineName: stageResourceName(settings.stage),
    definitionBody: DefinitionBody.fromChainable(plan.next(next)),
    timeout: Duration.hours(settings.runTimeoutHours),
    logs: { destination: logGroup(scope, settings), level: LogLevel.ERROR },
  });
}

/** An inline Map is enough: a round has at most 40 shards, however many files. */
function eachShard(scope: Construct, name: string, worker: IFunction, settings: Settings): MapState {
  return new MapState(scope, `${name}: each shard`, {
    itemsPath: '$.shards',
    itemSelector: { 'run.$': '$.run', 'round.$': '$.round', 'shard.$': '$$.Map.Item.Value' },
    maxConcurrency: settings.transformConcurrency,
    resultPath: JsonPath.DISCARD,
  }).itemProcessor(step(scope, name, worker));
}

/** The first rule that matches an error decides. */
function step(scope: Construct, name: string, lambdaFunction: IFunction) {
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

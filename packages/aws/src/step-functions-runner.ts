import { DescribeExecutionCommand, SFNClient, StartExecutionCommand, StopExecutionCommand } from '@aws-sdk/client-sfn';
import type { ExecutionStatus, Runner, RunRef } from '#core/ports/runner.ts';
import { type Caller, clientSettings, explainAccess, nameOf } from './client.ts';
import { describeEnding } from './failure-reasons.ts';

/** Step Functions refuses a name it has seen, which is what makes a second start harmless. */
const executionName = ({ runId, attempt }: RunRef): string => `${runId}-${attempt}`;

export const executionArnOf = (stateMachineArn: string, run: RunRef): string =>
  `${stateMachineArn.replace(':stateMachine:', ':execution:')}:${executionName(run)}`;

export function createStepFunctionsRunner(stateMachineArn: string, caller: Caller): Runner {
  const client = new SFNClient(clientSettings());

  async function status(run: RunRef): Promise<ExecutionStatus> {
    try {
      const found = await client.send(
        new DescribeExecutionCommand({ executionArn: executionArnOf(stateMachineArn, run) }),
      );
      if (found.status === 'RUNNING') return { kind: 'running' };
      return { kind: 'ended', reason: describeEnding(found.status, found.error) };
    } catch (error) {
      if (nameOf(error) === 'ExecutionDoesNotExist') return { kind: 'unstarted' };
      throw explainAccess(error, caller);
    }
  }

  return {
    owner: () => 'step-functions',
    status,

    async start({ job, runId, attempt }) {
      const run = { job, runId, attempt };
      const input = JSON.stringify({ run });
      try {
        await client.send(new StartExecutionCommand({ stateMachineArn, name: executionName(run), input }));
      } catch (error) {
        if (nameOf(error) !== 'ExecutionAlreadyExists') throw explainAccess(error, caller);
      }
    },

    async stop(run) {
      try {
        await client.send(new StopExecutionCommand({ executionArn: executionArnOf(stateMachineArn, run) }));
      } catch (error) {
        if ((await status(run)).kind === 'running') throw explainAccess(error, caller);
      }
    },
  };
}

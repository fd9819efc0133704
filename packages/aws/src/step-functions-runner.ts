import { DescribeExecutionCommand, SFNClient, StartExecutionCommand } from '@aws-sdk/client-sfn';
import type { Runner, RunRef } from '#core/ports/runner.ts';
import { type Caller, clientSettings, explainAccess, nameOf } from './client.ts';
import { describeEnding } from './failure-reasons.ts';

/** Step Functions refuses a name it has seen, which is what makes a second start harmless. */
const executionName = ({ runId, attempt }: RunRef): string => `${runId}-${attempt}`;

export function createStepFunctionsRunner(stateMachineArn: string, caller: Caller): Runner {
  const client = new SFNClient(clientSettings());
  return {
    owner: () => 'step-functions',

    async start({ job, runId, attempt }) {
      const run = { job, runId, attempt };
      const input = JSON.stringify({ run });
      try {
        await client.send(new StartExecutionCommand({ stateMachineArn, name: executionName(run), input }));
      } catch (error) {
        if (nameOf(error) !== 'ExecutionAlreadyExists') throw explainAccess(error, caller);
      }
    },

    async status(run) {
      const executionArn = `${stateMachineArn.replace(':stateMachine:', ':execution:')}:${executionName(run)}`;
      try {
        const { status, error } = await client.send(new DescribeExecutionCommand({ executionArn }));
        return status === 'RUNNING' ? { kind: 'running' } : { kind: 'ended', reason: describeEnding(status, error) };
      } catch (error) {
        if (nameOf(error) === 'ExecutionDoesNotExist') return { kind: 'unstarted' };
        throw explainAccess(error, caller);
      }
    },
  };
}

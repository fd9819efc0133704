import { sum } from '../collections.ts';
import type { Lake } from '../lake.ts';
import type { NextStep, RunRef } from '../ports/runner.ts';
import { underLease } from './lease.ts';
import { type RunState, type Shard, storeRound } from './rounds.ts';
import { fileCountOf } from './tasks.ts';

/** Says what the run is doing, and hands the tasks to the workers. */
export async function startRound(
  lake: Lake,
  ref: RunRef,
  state: RunState,
  verb: string,
  round: Shard,
): Promise<NextStep> {
  const files = sum(round.tasks, fileCountOf);
  const activity = `${verb} ${files.toLocaleString('en-US')} ${files === 1 ? 'file' : 'files'}`;
  if (!(await underLease(lake, ref, () => ({ run: { activity } })))) return { kind: 'done' };
  return storeRound(lake.objects, ref, state, round);
}

import { sum } from '../collections.ts';
import { count } from '../count.ts';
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
  const activity = `${verb} ${count(sum(round.tasks, fileCountOf), 'file')}`;
  if (!(await underLease(lake, ref, () => ({ run: { activity } })))) return { kind: 'done' };
  return storeRound(lake.objects, ref, state, round);
}

import type { Lake } from '../lake.ts';
import type { NextStep, RunRef } from '../ports/runner.ts';
import { holdsLease } from './lease.ts';
import { finishLoad } from './load/finish-load.ts';
import { continueLoad } from './load/load-steps.ts';
import { jobStates } from './runs.ts';

/** The step after each round: it commits, or asks for another round. */
export async function commitRun(lake: Lake, ref: RunRef, round: string): Promise<NextStep> {
  const job = await lake.store.value(jobStates.at(ref.job));
  if (!holdsLease(job, ref)) return { kind: 'done' };
  return job.lease.committed ? finishLoad(lake, ref) : continueLoad(lake, ref, round);
}

import type { Lake } from '../lake.ts';
import type { NextStep, RunRef } from '../ports/runner.ts';
import { holdsLease } from './lease.ts';
import { finishLoad } from './load/finish-load.ts';
import { planLoad } from './load/load-steps.ts';
import { jobStates } from './runs.ts';

/** A run's first step. */
export async function planRun(lake: Lake, ref: RunRef): Promise<NextStep> {
  const job = await lake.store.value(jobStates.at(ref.job));
  if (!holdsLease(job, ref)) return { kind: 'done' };
  return job.lease.committed ? finishLoad(lake, ref) : planLoad(lake, ref, job.bookmark);
}

import type { Lake } from '../lake.ts';
import type { NextStep, RunRef } from '../ports/runner.ts';
import { isLoadJob, type JobState } from './runs.ts';

/** What differs between a table's built-in job and a user's graph. */
export interface JobSteps {
  plan(lake: Lake, ref: RunRef, job: JobState): Promise<NextStep>;
  /** Takes in a round's results. */
  resume(lake: Lake, ref: RunRef, round: string): Promise<NextStep>;
  /** Does what follows the commit, which may take rounds of its own. `round` is the one that has just ended. */
  finish(lake: Lake, ref: RunRef, round?: string): Promise<NextStep>;
}

/** Loaded on demand, since most commands run only one kind. */
export const stepsOf = async (job: string): Promise<JobSteps> =>
  isLoadJob(job)
    ? (await import('./load/load-steps.ts')).loadSteps
    : (await import('./graph/graph-steps.ts')).graphSteps;

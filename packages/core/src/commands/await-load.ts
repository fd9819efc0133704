import { setTimeout as sleep } from 'node:timers/promises';
import { logHead } from '../catalog/change-log.ts';
import { MasticError } from '../errors.ts';
import { requestRun } from '../jobs/lease.ts';
import { recoverJob } from '../jobs/recover-job.ts';
import { type JobState, jobStates, loadJobOf, type Run, runs } from '../jobs/runs.ts';
import type { Lake } from '../lake.ts';

/** Runs can add log entries of their own, so the goal moves. With files always coming, it must stop moving. */
const GOALS = 3;
const TRIES_TO_FINISH = 2;

export interface Waiting {
  pollMs: number;
  onProgress(run: Run): void;
}

/** Sees that all now in a table's log is loaded, taking over from a process that died. False if a run failed. */
export async function awaitLoad(lake: Lake, table: string, waiting: Waiting): Promise<boolean> {
  let reached = 0;
  for (let goals = 0; goals < GOALS; goals++) {
    const goal = await logHead(lake, table);
    if (goal === reached) break;
    if (!(await awaitBookmark(lake, loadJobOf(table), goal, waiting))) return false;
    reached = goal;
  }
  return true;
}

async function awaitBookmark(lake: Lake, job: string, goal: number, { pollMs, onProgress }: Waiting): Promise<boolean> {
  const read = async (): Promise<JobState> => (await lake.store.value(jobStates.at(job))) ?? { job, bookmark: 0 };
  let state = await read();
  const firstAttempt = state.lease?.attempt ?? 1;
  // A failure from before this command, or of a process that died, deserves one more try.
  let triedHere = false;
  for (; state.bookmark < goal || state.lease?.committed; state = await read()) {
    if (!state.lease) {
      if (triedHere && (state.failedAt ?? 0) >= goal) return false;
      triedHere = (await requestRun(lake, job, { afterFailure: true })) || triedHere;
      continue;
    }
    const run = (await lake.store.require(runs.at(state.lease.runId))).value;
    if (run.error && state.lease.attempt >= firstAttempt + TRIES_TO_FINISH) {
      throw new MasticError(
        `Run ${run.id} has committed, but could not finish publishing: ${run.error} Run \`mastic sync\` once that is fixed.`,
      );
    }
    onProgress(run);
    await recoverJob(lake, state);
    await sleep(pollMs);
  }
  return true;
}

import { logHead } from '../catalog/change-log.ts';
import type { MasticEvent } from '../events/event.ts';
import { newEvent } from '../events/new-event.ts';
import { now, timeOrderedId } from '../ids.ts';
import type { Lake } from '../lake.ts';
import type { RunRef } from '../ports/runner.ts';
import { type Change, create, update } from '../store/changes.ts';
import { untilCommitted } from '../store/until-committed.ts';
import { type JobState, jobStates, type Lease, type Run, runs, tableOfJob } from './runs.ts';

/**
 * Starts a run if the job is free and its bookmark is behind the log; true if it did. A request that finds the job
 * busy needs no note: the log stays ahead of the bookmark, and the event stored with the release asks again.
 */
export async function requestRun(lake: Lake, job: string, { afterFailure = false } = {}): Promise<boolean> {
  const slot = jobStates.at(job);
  const read = await lake.store.get(slot);
  const state = read?.value ?? { job, bookmark: 0 };
  if (state.lease) return false;
  const position = await logHead(lake, tableOfJob(job));
  if (position <= Math.max(state.bookmark, afterFailure ? 0 : (state.failedAt ?? 0))) return false;

  const id = timeOrderedId();
  const lease = { runId: id, attempt: 1, owner: lake.runner.owner(), position };
  const run: Run = {
    id,
    job,
    previousRun: state.lastRun,
    state: 'RUNNING',
    startedAt: now(),
    from: state.bookmark,
    files: { loaded: 0, held: 0 },
    nodes: [],
    targets: [],
    notes: [],
  };
  // Whoever wins a race for the lease covers this request, now or by its follow-up.
  const won = await lake.store.transact([
    update(slot, read, { ...state, lease, lastRun: id }),
    create(runs.at(id), run),
  ]);
  if (won) await lake.runner.start({ job, runId: id, attempt: 1 });
  return won;
}

export type LeasedJob = JobState & { lease: Lease };

export const holdsLease = (state: JobState | undefined, { runId, attempt }: RunRef): state is LeasedJob =>
  state?.lease?.runId === runId && state.lease.attempt === attempt;

export interface FencedWrite {
  job?: Partial<JobState>;
  run?: Partial<Run>;
  changes?: Change[];
  events?: MasticEvent[];
}

/** Writes only while this attempt holds the job's lease, so that a stale run loses. True if it wrote. */
export async function underLease(
  lake: Lake,
  ref: RunRef,
  decide: (job: LeasedJob, run: Run) => FencedWrite | undefined,
): Promise<boolean> {
  let wrote = false;
  await untilCommitted(async () => {
    const [job, run] = await Promise.all([lake.store.get(jobStates.at(ref.job)), lake.store.get(runs.at(ref.runId))]);
    if (!run || !job || !holdsLease(job.value, ref)) return true;
    const write = decide(job.value, run.value);
    if (!write) return true;
    const changes = [
      update(jobStates.at(ref.job), job, { ...job.value, ...write.job }),
      update(runs.at(ref.runId), run, { ...run.value, ...write.run }),
      ...(write.changes ?? []),
    ];
    wrote = await lake.store.transact(changes, write.events);
    return wrote;
  });
  return wrote;
}

/** The write that ends a run and frees its job. */
export function release(run: Run, state: 'SUCCEEDED' | 'FAILED', job: Partial<JobState>, error?: string): FencedWrite {
  const rows = run.nodes.at(-1)?.rowsOut ?? 0;
  return {
    job: { ...job, lease: undefined },
    run: { state, error, finishedAt: now(), activity: undefined },
    events: [newEvent('Run Finished', { job: run.job, runId: run.id, state, rows, held: run.files.held })],
  };
}

import type { MasticEvent } from '../events/event.ts';
import { newEvent } from '../events/new-event.ts';
import { now } from '../ids.ts';
import type { Lake } from '../lake.ts';
import type { RunRef } from '../ports/runner.ts';
import { type Change, update } from '../store/changes.ts';
import { untilCommitted } from '../store/until-committed.ts';
import { type EndState, type JobState, jobStates, type Lease, type Run, runs } from './runs.ts';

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

/** The one write that publishes a run. */
export const commitUnderLease = (lake: Lake, ref: RunRef, write: FencedWrite): Promise<boolean> =>
  underLease(lake, ref, ({ lease }) =>
    lease.committed
      ? undefined
      : {
          ...write,
          job: { ...write.job, lease: { ...lease, committed: true } },
          run: { ...write.run, activity: 'publishing' },
        },
  );

export async function hasCommitted(lake: Lake, ref: RunRef): Promise<boolean> {
  const job = await lake.store.value(jobStates.at(ref.job));
  return holdsLease(job, ref) && job.lease.committed === true;
}

/** What ends a run. */
export function ending(run: Run, state: EndState, error?: string): { run: Partial<Run>; events: MasticEvent[] } {
  const rows = run.nodes.at(-1)?.rowsOut ?? 0;
  return {
    run: { state, error, finishedAt: now(), activity: undefined },
    events: [newEvent('Run Finished', { job: run.job, runId: run.id, state, rows, held: run.files.held })],
  };
}

import type { Lake } from '../lake.ts';
import type { RunRef } from '../ports/runner.ts';
import { release, underLease } from './lease.ts';
import { deleteRunFolder } from './rounds.ts';

/** Ends a run that published nothing. One that has committed keeps its lease, for `recoverJob` to finish it. */
export async function failRun(lake: Lake, ref: RunRef, reason: string): Promise<void> {
  let committed = false;
  const wrote = await underLease(lake, ref, ({ lease, bookmark }, run) => {
    committed = lease.committed === true;
    if (committed) return { run: { error: reason } };
    const failedAt = lease.giveUpAt ?? lease.position;
    return release(run, 'FAILED', { failedAt, bookmark: lease.giveUpAt ?? bookmark }, reason);
  });
  if (wrote && !committed) await deleteRunFolder(lake.objects, ref.runId);
  await lake.store.flushEvents();
}

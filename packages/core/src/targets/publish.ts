import { concurrently } from '../concurrently.ts';
import { runs } from '../jobs/runs.ts';
import type { Lake } from '../lake.ts';
import { stagedKey, supersededKey } from '../layout.ts';
import { deleteMerged } from '../upkeep/superseded.ts';
import { startSweep } from '../upkeep/sweep.ts';
import { commitsOf } from './manifest.ts';

/**
 * Makes the folders of a run's targets show its commit, for readers that list them. It can be repeated from any point.
 * Old files leave before new ones come, so such a reader may briefly miss rows but never sees them twice.
 */
export async function publishRun(lake: Lake, runId: string): Promise<void> {
  const { store, objects } = lake;
  const { targets } = (await store.require(runs.at(runId))).value;
  const commits = await concurrently(targets, async ({ table, position }) => ({
    table,
    ...(await store.require(commitsOf(table).at(position))).value,
  }));
  for (const { table, removed } of commits)
    await concurrently(removed, ({ key, id }) => objects.move(key, supersededKey(table, id)));
  for (const { table, added, scrubs = [] } of commits) {
    await concurrently(added, ({ key, id }) => objects.move(stagedKey(runId, id), key));
    await concurrently(scrubs, async ({ id, replacement }) => {
      if (replacement) await objects.move(stagedKey(runId, replacement), supersededKey(table, id));
    });
    const erased = scrubs.filter(({ replacement }) => !replacement).map(({ id }) => supersededKey(table, id));
    if (erased.length > 0) await objects.delete(erased);
  }
  // So that a lake that only ever sees `ingest` keeps no growing pile of them.
  for (const { table, position, merged } of commits)
    if (merged) await deleteMerged(await startSweep(lake, new Date()), table, position);
}

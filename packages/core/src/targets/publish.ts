import { concurrently } from '../concurrently.ts';
import type { Lake } from '../lake.ts';
import { stagedKey, supersededKey } from '../layout.ts';
import { commitsOf } from './manifest.ts';

/**
 * Makes a target's folder show a commit, for readers that list it. It can be repeated from any point.
 * Old files leave before new ones come, so such a reader may briefly miss rows but never sees them twice.
 */
export async function publishCommit(lake: Lake, table: string, position: number): Promise<void> {
  const { added, removed } = (await lake.store.require(commitsOf(table).at(position))).value;
  await concurrently(removed, ({ key, id }) => lake.objects.move(key, supersededKey(table, id)));
  await concurrently(added, ({ key, id, runId }) => lake.objects.move(stagedKey(runId, id), key));
}

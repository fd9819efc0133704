import { collect, sortedBy } from '../collections.ts';
import { concurrently } from '../concurrently.ts';
import type { Lake } from '../lake.ts';
import type { Run } from './runs.ts';
import { listReports, readProgress, type ShardProgress } from './shard-reports.ts';
import { type RoundTimeline, runTimeline, withProgress } from './timeline.ts';

/**
 * A run's rounds in order, the last one live while it is under way. That takes one query and, for a live round, one
 * listing and a read for each worker at work. A run that had no task to do has no rounds.
 */
export async function runProgress(lake: Lake, run: Run): Promise<RoundTimeline[]> {
  const rounds = sortedBy(await collect(lake.store.scan(runTimeline(run.id))), ({ startedAt }) => startedAt);
  const last = rounds.at(-1);
  if (!last || last.finishedAt || run.finishedAt) return rounds;

  const { finished, underWay } = await listReports(lake.objects, run.id, last.id);
  const ofShard = new Map<number, ShardProgress>(finished);
  await concurrently(underWay, async (shard) => {
    const progress = await readProgress(lake.objects, run.id, last.id, shard);
    if (progress) ofShard.set(shard, progress);
  });
  return rounds.with(-1, { ...last, lanes: withProgress(last.lanes, ofShard) });
}

import type { Lake } from '../lake.ts';
import type { Engine } from '../ports/engine.ts';
import type { ShardRef } from '../ports/runner.ts';
import { NO_SECRETS } from '../ports/secrets.ts';
import { withSecrets } from '../sensitive/with-secrets.ts';
import { readShard, storeResults } from './rounds.ts';
import { runTask } from './run-task.ts';
import type { TaskResult } from './tasks.ts';

/** No further task starts with less time left than this, or than twice the longest so far. */
const SPARE_MS = 120_000;

/** Works through a shard. Tasks it has no time for have no result, so the next round plans them again. */
export async function transformShard(
  lake: Lake,
  engine: Engine,
  ref: ShardRef,
  timeLeftMs: () => number,
  { signal, maxBytes = Infinity }: { signal?: AbortSignal; maxBytes?: number } = {},
): Promise<void> {
  const began = performance.now();
  const { context, tasks } = await readShard(lake.objects, ref);
  const secrets = context.graph?.script ? NO_SECRETS : lake.secrets;
  const { objects, connections } = lake;
  const worker = {
    objects,
    engine: withSecrets(engine, secrets),
    secrets,
    connections,
    runId: ref.run.runId,
    context,
    signal,
    maxBytes,
  };
  const results: TaskResult[] = [];
  let longest = 0;
  for (const task of tasks) {
    signal?.throwIfAborted();
    const started = performance.now();
    results.push(await runTask(worker, task));
    longest = Math.max(longest, performance.now() - started);
    if (timeLeftMs() < Math.max(SPARE_MS, 2 * longest)) break;
  }
  await storeResults(lake.objects, ref, { results, ms: performance.now() - began });
}

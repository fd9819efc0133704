import { curatedName, isLandingTable } from '../catalog/table-names.ts';
import { manifestOf, tables } from '../catalog/tables.ts';
import { collect } from '../collections.ts';
import { allJobs, type StoredJob } from '../jobs/graph/stored-job.ts';
import { jobStates, runsSinceSuccess } from '../jobs/runs.ts';
import type { Lake } from '../lake.ts';
import { askForRun, awaitRun, type Waiting } from './await-run.ts';

/** Runs every job that holds rows from these crawled tables, upstream first, so that a retraction reaches them all. */
export async function runDownstream(lake: Lake, sources: string[], cause: string, waiting: Waiting): Promise<void> {
  const logs = new Map((await collect(lake.store.scan(tables))).map((table) => [table.name, manifestOf(table)]));
  const reads = (job: StoredJob) => job.reads.map((name) => logs.get(name) ?? name);
  const changed = new Set(sources.flatMap((table) => (isLandingTable(table) ? [table, curatedName(table)] : [table])));
  let left = await allJobs(lake);
  while (left.length > 0) {
    const unsettled = new Set(left.flatMap(({ writes }) => writes));
    const next = left.find((job) => !reads(job).some((name) => unsettled.has(name))) ?? left[0];
    left = left.filter((job) => job !== next);
    const state = next && (await lake.store.value(jobStates.at(next.name)));
    if (!next || !state?.progress || !reads(next).some((name) => changed.has(name))) continue;
    // With the arguments of its last success, the targets lose those rows and change in no other way.
    const request = { cause, arguments: (await runsSinceSuccess(lake, state.lastRun)).at(-1)?.request?.arguments };
    await awaitRun(lake, await askForRun(lake, next.name, request), waiting);
    for (const name of next.writes) changed.add(name);
  }
}

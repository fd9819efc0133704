import { collect, unique } from '../collections.ts';
import type { Lake } from '../lake.ts';
import { RESULTS_FOLDER, RUNS_FOLDER } from '../layout.ts';
import { deleteRunFolder } from './rounds.ts';
import { runs } from './runs.ts';

const RESULT_LIFETIME_MS = 24 * 3_600_000;

/** Removes what killed processes and late attempts left: the folders of ended runs, and query results nobody read. */
export async function deleteLeftovers({ objects, store }: Lake, time = new Date()): Promise<void> {
  const staged = await collect(objects.list(RUNS_FOLDER));
  for (const runId of unique(staged.flatMap(({ key }) => key.slice(RUNS_FOLDER.length).split('/', 1)))) {
    if ((await store.value(runs.at(runId)))?.finishedAt) await deleteRunFolder(objects, runId);
  }
  const results = await collect(objects.list(RESULTS_FOLDER));
  const expired = results.filter(({ modifiedAt }) => time.getTime() - Date.parse(modifiedAt) > RESULT_LIFETIME_MS);
  if (expired.length > 0) await objects.delete(expired.map(({ key }) => key));
}

import { collect } from '../collections.ts';
import { runOutcomes, withOutcome } from '../jobs/load/outcomes.ts';
import { jobStates, loadJobOf } from '../jobs/runs.ts';
import type { Lake } from '../lake.ts';
import { currentLoad, type FileRecord, filesOf } from './files.ts';
import { readingOf, readSource, type Source } from './source.ts';
import { currentVersions, type TableVersion } from './tables.ts';

/** A crawled table as one commit left it. */
export interface SourceSnapshot extends Source {
  version?: TableVersion;
  files: FileRecord[];
}

export async function readSourceSnapshot(lake: Lake, table: string): Promise<SourceSnapshot> {
  const { store } = lake;
  const jobSlot = jobStates.at(loadJobOf(table));
  for (;;) {
    const job = await store.value(jobSlot);
    const [source, version, records] = await Promise.all([
      readSource(lake, table),
      store.value(currentVersions.at(table)),
      collect(store.scan(filesOf(table))),
    ]);
    if ((await store.value(jobSlot))?.bookmark !== job?.bookmark) continue;
    // Files' records catch up with a commit a few at a time.
    const unrecorded = job?.lease?.committed ? (await store.require(runOutcomes.at(job.lease.runId))).value.files : [];
    const outcomes = new Map(unrecorded.map((outcome) => [outcome.key, outcome]));
    const files = records.map((record) => {
      const outcome = outcomes.get(record.key);
      return outcome ? withOutcome(record, outcome) : record;
    });
    return { ...source, version, files: files.sort((a, b) => (a.key < b.key ? -1 : 1)) };
  }
}

/** Whether the file, as it lies there now, has been checked against the table's schema. */
export const isChecked = (source: Source, file: FileRecord): boolean =>
  currentLoad(file)?.reading === readingOf(source, file.key);

/** What the crawler's `onGone` makes of a table or partition, given which of its files are still there. */
export function standingOf({ table }: Source, present: boolean[]): 'deprecated' | 'deleted' | undefined {
  if (present.length === 0 || present.includes(true) || table.rules.onGone === 'log') return undefined;
  return table.rules.onGone === 'delete' ? 'deleted' : 'deprecated';
}

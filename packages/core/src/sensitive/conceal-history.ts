import { filesOf, inspectionSlot } from '../catalog/files.ts';
import { readingOf, readSource, type Source } from '../catalog/source.ts';
import { curatedName, isLandingTable } from '../catalog/table-names.ts';
import { versionsOf } from '../catalog/tables.ts';
import { collect } from '../collections.ts';
import { concurrently } from '../concurrently.ts';
import { runOutcomes } from '../jobs/load/outcomes.ts';
import { loadJobOf, type Run, runs } from '../jobs/runs.ts';
import type { Lake } from '../lake.ts';
import { listResults, qualityResults } from '../quality/results.ts';
import { type Slot, update } from '../store/changes.ts';
import { sameWhenStored } from '../store/format.ts';
import { untilCommitted } from '../store/until-committed.ts';
import { conceal, concealHold, concealRules } from './conceal.ts';
import type { Search } from './policy.ts';
import { withoutExamples } from './without-examples.ts';

/** Takes the cells that were quoted before a table was masked out of the catalog. It can be repeated. */
export async function concealHistory(lake: Lake, table: string, runId: string): Promise<void> {
  const source = await readSource(lake, table);
  const { mask } = source.settings;
  if (!mask) return;
  const names = isLandingTable(table) ? [table, curatedName(table)] : [table];
  for (const name of names) {
    for (const { version } of await collect(lake.store.scan(versionsOf(name))))
      await amend(lake, versionsOf(name).at(version), withoutExamples);
  }
  await dropOldInspections(lake, source);
  const earlier = (await collect(lake.store.scan(runs))).filter(
    ({ job, id }) => job === loadJobOf(table) && id !== runId,
  );
  await concurrently(earlier, (run) => concealRun(lake, mask, run));
  const checks = await listResults(lake, (summary) => names.includes(summary.table ?? ''), Infinity);
  await concurrently(checks, ({ id }) => amend(lake, qualityResults.at(id), (result) => concealRules([mask], result)));
}

const amend = <T>({ store }: Lake, slot: Slot<T>, change: (value: T) => T | undefined): Promise<void> =>
  untilCommitted(async () => {
    const read = await store.get(slot);
    const value = read && change(read.value);
    return sameWhenStored(value, read?.value) || store.transact([update(slot, read, value)]);
  });

async function dropOldInspections(lake: Lake, source: Source): Promise<void> {
  const { name } = source.table;
  await concurrently(await collect(lake.store.scan(filesOf(name))), ({ key }) =>
    amend(lake, inspectionSlot(name, key), (seen) => (seen.reading === readingOf(source, key) ? seen : undefined)),
  );
}

async function concealRun(lake: Lake, mask: Search, { id }: Run): Promise<void> {
  const hide = (message: string) => conceal([mask], message);
  await amend(lake, runs.at(id), (run) => ({
    ...run,
    notes: run.notes.map(hide),
    error: run.error && hide(run.error),
  }));
  await amend(lake, runOutcomes.at(id), (outcomes) => ({
    ...outcomes,
    files: outcomes.files.map(({ verdict, notes, ...file }) => ({
      ...file,
      notes: notes?.map(hide),
      verdict: { ...verdict, hold: verdict.hold && concealHold(mask, verdict.hold) },
    })),
  }));
}

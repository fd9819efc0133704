import type { MasticEvent } from '../events/event.ts';
import { requestRun } from '../jobs/lease.ts';
import { loadJobOf } from '../jobs/runs.ts';
import type { Lake } from '../lake.ts';

/** Starts the work that an event calls for. A repeated or late event finds none left. */
export async function handleEvent(lake: Lake, event: MasticEvent): Promise<void> {
  if (event.type === 'Files Changed') await requestRun(lake, loadJobOf(event.detail.table));
  if (event.type === 'Run Finished') await requestRun(lake, event.detail.job);
}

import { appendToLog } from '../catalog/change-log.ts';
import { readSource } from '../catalog/source.ts';
import { planUndo } from '../jobs/load/plan-undo.ts';
import type { Lake } from '../lake.ts';
import { untilCommitted } from '../store/until-committed.ts';

/** Asks for a run's commit to be taken back. It is checked here for a quick answer, and again when its turn comes. */
export async function undoRun(lake: Lake, table: string, runId: string): Promise<void> {
  await planUndo(lake, await readSource(lake, table), runId);
  await untilCommitted(() => appendToLog(lake, table, { kind: 'restore', runId }));
}

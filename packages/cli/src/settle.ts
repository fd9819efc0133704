import { awaitLoad } from '#core/commands/await-load.ts';
import { RunFollower } from '#core/commands/follow-runs.ts';
import { concurrently } from '#core/concurrently.ts';
import { type Run, tableOfJob } from '#core/jobs/runs.ts';
import { reportRun } from './reports/run-report.ts';
import type { Session } from './session.ts';
import { withProgress } from './terminal.ts';

/** What a command set going. */
export interface Started {
  tables: string[];
  /** Given when only these files' holds are the command's concern. */
  keys?: string[];
}

/** Does what starts loads, waits for them, reports every run, and sets the exit code. Returns the runs. */
export async function settle(
  session: Session,
  start: (report: (activity: string) => void) => Promise<Started>,
): Promise<Run[]> {
  const { lake, runtime } = session;
  const follower = await RunFollower.start(lake);
  const { tables, keys, loaded } = await withProgress('Looking for files', async (report) => {
    const started = await start(report);
    await lake.store.flushEvents();
    const onProgress = (run: Run) => report(`${tableOfJob(run.job)}: ${run.activity ?? 'planning'}`);
    const loaded = await concurrently(started.tables, (table) =>
      awaitLoad(lake, table, { pollMs: runtime.pollMs, onProgress }),
    );
    return { ...started, loaded };
  });

  const ended = (await follower.newlyEnded()).filter(({ job }) => tables.includes(tableOfJob(job)));
  const held = new Set<string>();
  for (const run of ended) for (const key of await reportRun(session, run)) held.add(key);
  // A run that was cut short counts only if no later one made up for it.
  const lastRuns = new Map(ended.map((run) => [run.job, run]));
  const failed = loaded.includes(false) || [...lastRuns.values()].some(({ state }) => state === 'FAILED');
  if (failed || (keys ?? [...held]).some((key) => held.has(key))) process.exitCode = 1;
  return ended;
}

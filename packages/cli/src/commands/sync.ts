import type { Command } from 'commander';
import { sourceTables } from '#core/catalog/tables.ts';
import { collect } from '#core/collections.ts';
import { awaitRun, type Waiting } from '#core/commands/await-run.ts';
import { allCrawlers, type Crawler } from '#core/crawler/crawler.ts';
import { type Crawl, runCrawler } from '#core/crawler/run-crawler.ts';
import { deleteLeftovers } from '#core/jobs/delete-leftovers.ts';
import { isLoadJob, jobStates } from '#core/jobs/runs.ts';
import type { Lake } from '#core/lake.ts';
import { examples } from '../options.ts';
import { count } from '../output/quantities.ts';
import { outcomesOf } from '../reports/run-report.ts';
import { type Session, withSession } from '../session.ts';
import { settle } from '../settle.ts';
import { note, say } from '../terminal.ts';
import { heldFiles } from './held.ts';

/** A file that is still being written is looked at this many times, and then left for later. */
const LOOKS = 3;

export function addSync(program: Command): void {
  program
    .command('sync')
    .description('load whatever is new in landing/, and finish interrupted work')
    .addHelpText('after', examples('cp may.csv lake/landing/trips/ && mastic sync', 'mastic sync --stage prod'))
    .action((_, command: Command) => withSession(command, 'writes', sync));
}

export async function crawlNow(
  { lake, runtime }: Session,
  crawler: Crawler,
  cause: Crawl['cause'],
  report: (activity: string) => void,
): Promise<Crawl> {
  const crawl = await runCrawler(lake, crawler, cause, (hints) => {
    report(`Crawling ${count(hints.length, 'file')}`);
    return runtime.workers.crawl(hints);
  });
  if (crawl.error) {
    note(`Crawler ${crawler.name} failed: ${crawl.error}`);
    process.exitCode = 1;
  }
  return crawl;
}

async function sync(session: Session): Promise<void> {
  const { lake } = session;
  for (let look = 1; look <= LOOKS; look++) {
    const ended = await settle(
      session,
      async (report) => {
        for (const crawler of await allCrawlers(lake))
          if (crawler.onEvents) await crawlNow(session, crawler, 'repair', report);
        await lake.store.resendEvents();
        return {
          tables: (await sourceTables(lake)).map(({ name }) => name),
          afterLoads: (waiting) => finishJobs(lake, waiting),
        };
      },
      { unfinished: true },
    );
    if (ended.length === 0 && look === 1 && !process.exitCode) await sayNothingNew(session);
    const outcomes = await Promise.all(ended.map((run) => outcomesOf(session, run)));
    if (!outcomes.flat().some(({ verdict }) => verdict.state === 'missed')) break;
  }
  await deleteLeftovers(lake);
}

/** Sees to the runs of users' jobs that are under way or waiting, as their process may have died. */
async function finishJobs(lake: Lake, waiting: Waiting): Promise<void> {
  for (const { job, lease, queue = [] } of await collect(lake.store.scan(jobStates))) {
    if (!isLoadJob(job))
      for (const { runId } of [...(lease ? [lease] : []), ...queue]) await awaitRun(lake, runId, waiting);
  }
}

async function sayNothingNew(session: Session): Promise<void> {
  say('Nothing new.');
  const held = await heldFiles(session.lake);
  if (held.length > 0) note(`${count(held.length, 'file')} still held: ${session.suggest('held')}`);
}

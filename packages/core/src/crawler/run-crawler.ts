import { unique } from '../collections.ts';
import { crawlConnection } from '../connections/crawl-connection.ts';
import { messageOf } from '../errors.ts';
import { newEvent } from '../events/new-event.ts';
import { now, timeOrderedId } from '../ids.ts';
import type { Lake } from '../lake.ts';
import type { Workers } from '../ports/workers.ts';
import { create, shelf } from '../store/changes.ts';
import type { Crawler } from './crawler.ts';
import { findChanges } from './find-changes.ts';
import { linkTargets } from './link-targets.ts';

export interface Crawl {
  id: string;
  crawler: string;
  /** A `repair` is the listing that makes up for lost events. It is kept only if it finds something. */
  cause: 'command' | 'schedule' | 'trigger' | 'repair';
  state: 'SUCCEEDED' | 'FAILED';
  startedAt: string;
  finishedAt: string;
  listed: number;
  changed: number;
  gone: number;
  tables: string[];
  error?: string;
}

export const crawlsOf = (crawler: string) => shelf<Crawl>(`crawls#${crawler}`);

/** Lists the crawler's paths, has what differs from the catalog crawled, and adds to the crawler's history. */
export async function runCrawler(
  lake: Lake,
  crawler: Crawler,
  cause: Crawl['cause'],
  crawlFiles: Workers['crawl'],
): Promise<Crawl> {
  const started = { id: timeOrderedId(), crawler: crawler.name, cause, startedAt: now() };
  let found = { listed: 0, changed: 0, gone: 0, tables: [] as string[] };
  let error: string | undefined;
  try {
    const { listed, changed, gone } = await findChanges(lake, crawler);
    const hints = [...gone, ...changed];
    found = {
      listed,
      changed: changed.length,
      gone: gone.length,
      tables: unique(hints.flatMap((hint) => hint.table ?? [])),
    };
    if (hints.length > 0) await crawlFiles(hints);
    if (crawler.remote) found = await crawlConnection(lake, crawler, crawler.remote);
    if (crawler.jobFolders?.length) found.tables.push(...(await linkTargets(lake, crawler)));
  } catch (failure) {
    error = messageOf(failure);
  }
  const crawl: Crawl = { ...started, ...found, error, state: error ? 'FAILED' : 'SUCCEEDED', finishedAt: now() };
  if (cause !== 'repair' || error || found.tables.length > 0) {
    const { id: crawlId, state, changed, gone } = crawl;
    const event = newEvent('Crawl Finished', { crawler: crawler.name, crawlId, state, changed, gone });
    await lake.store.transact([create(crawlsOf(crawler.name).at(crawlId), crawl)], [event]);
  }
  return crawl;
}

import { fileSlot } from '../../catalog/files.ts';
import { readSourceSnapshot } from '../../catalog/source-snapshot.ts';
import { splitName } from '../../catalog/table-names.ts';
import { unique } from '../../collections.ts';
import { namedCrawlers } from '../../crawler/crawler.ts';
import { routeFile } from '../../crawler/route-file.ts';
import type { Lake } from '../../lake.ts';
import { PATHS } from '../../layout.ts';
import type { SourceRows } from './job-source.ts';
import type { Progress } from './progress.ts';

export const isPathTable = (name: string): boolean => splitName(name).database === PATHS;

/** The tables of the paths that a job has read, and reads no longer. */
export const formerPathsOf = ({ formerPaths = [], furthest }: Progress, feeds: string[]): string[] =>
  unique([...formerPaths, ...Object.keys(furthest)]).filter((feed) => isPathTable(feed) && !feeds.includes(feed));

/** A changed `path` or `excludes` makes a new table. These are the files it would cover, had they not gone before. */
export async function goneBefore(lake: Lake, feed: string, formerPaths: string[]): Promise<SourceRows['unreadable']> {
  if (formerPaths.length === 0 || !isPathTable(feed)) return [];
  const crawler = (await lake.store.require(namedCrawlers.at(feed))).value;
  const snapshots = await Promise.all(formerPaths.map((table) => readSourceSnapshot(lake, table)));
  const covered = snapshots.flatMap(({ files }) => files).filter(({ key }) => routeFile(crawler, key));
  const known = await lake.store.getMany(covered.map(({ key }) => fileSlot(feed, key)));
  const loads = covered.filter((_, n) => !known[n]).flatMap((file) => file.loads.filter(({ rows }) => rows > 0));
  return unique(loads.map(({ origin }) => origin)).map((origin) => ({ origin, gone: true }));
}

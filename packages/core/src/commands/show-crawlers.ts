import { collect } from '../collections.ts';
import { allCrawlers, type Crawler } from '../crawler/crawler.ts';
import { type Crawl, crawlsOf } from '../crawler/run-crawler.ts';
import type { Lake } from '../lake.ts';
import { findNamed } from '../triggers/trigger.ts';

export const findCrawler = async (lake: Lake, name: string): Promise<Crawler> =>
  findNamed('crawler', name, await allCrawlers(lake));

export const latestCrawls = (lake: Lake, name: string, limit: number): Promise<Crawl[]> =>
  collect(lake.store.scan(crawlsOf(name), { descending: true, limit }));

export const crawledPlaces = ({ remote, paths }: Crawler): string[] =>
  remote?.includes.map((path) => `${remote.connection}:${path}`) ?? paths.map(({ key }) => key);

export const describeTiming = ({ onEvents, schedule }: Pick<Crawler, 'onEvents' | 'schedule'>): string =>
  [onEvents && 'on events', schedule].filter(Boolean).join(', ') || 'on demand';

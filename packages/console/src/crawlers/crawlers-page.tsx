import type { Output } from '../api/call.ts';
import { useCall } from '../api/hooks.ts';
import { ListPage } from '../definitions/definition-pages.tsx';
import { live } from '../definitions/use-history.tsx';
import { Latest } from '../triggers/firings.tsx';

type Crawler = Output<'listCrawlers'>[number];

export const LastCrawl = ({ isRunning, last }: Pick<Crawler, 'isRunning' | 'last'>) => (
  <Latest of={isRunning ? { state: 'RUNNING' } : last} />
);

export const Places = ({ places }: Pick<Crawler, 'places'>) => (
  <span className="prose">{places.map((place) => place || 'The whole lake').join('\n')}</span>
);

export const CrawlersPage = () => (
  <ListPage<Crawler>
    kind="crawler"
    description="A crawler makes tables of the files in a folder, or of the tables in a database."
    query={useCall(
      'listCrawlers',
      {},
      live((all: Crawler[]) => all.some(({ isRunning }) => isRunning)),
    )}
    columns={[
      { header: 'Reads', cell: Places },
      { header: 'Database', sortBy: 'database', cell: ({ database }) => database },
      { header: 'Runs', cell: ({ timing }) => timing },
      { header: 'Last crawl', cell: LastCrawl },
    ]}
  />
);

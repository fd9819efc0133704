import { appendToLog } from '../catalog/change-log.ts';
import { sourceTables, tables } from '../catalog/tables.ts';
import { collect, unique } from '../collections.ts';
import { type Crawler, namedCrawlers } from '../crawler/crawler.ts';
import type { Lake } from '../lake.ts';
import { PATHS } from '../layout.ts';
import { update } from '../store/changes.ts';
import { sameWhenStored } from '../store/format.ts';
import { untilCommitted } from '../store/until-committed.ts';
import { actionOf, type Step } from './steps.ts';

/** The crawlers of tables made by hand belong to no file, and stay. */
export async function crawlerSteps(lake: Lake, crawlers: Crawler[]): Promise<Step[]> {
  const byName = (all: Crawler[]) => new Map(all.map((crawler) => [crawler.name, crawler]));
  const wanted = byName(crawlers);
  const stored = byName(
    (await collect(lake.store.scan(namedCrawlers))).filter(({ table, database }) => !table || database === PATHS),
  );
  return unique([...wanted.keys(), ...stored.keys()])
    .filter((name) => !sameWhenStored(wanted.get(name), stored.get(name)))
    .map((name) => ({
      action: actionOf(stored.get(name), wanted.get(name)),
      what: `crawler ${name}`,
      apply: () => storeCrawler(lake, name, wanted.get(name)),
    }));
}

/** Its tables first, so that an interrupted `apply` still sees a difference next time. */
async function storeCrawler(lake: Lake, name: string, crawler: Crawler | undefined): Promise<void> {
  for (const table of await sourceTables(lake)) {
    if (table.crawler !== name || !crawler || sameWhenStored(table.rules, crawler.rules)) continue;
    const slot = tables.at(table.name);
    await untilCommitted(async () => {
      const read = await lake.store.require(slot);
      return appendToLog(lake, table.name, { kind: 'settings' }, () => [
        update(slot, read, { ...table, rules: crawler.rules }),
      ]);
    });
  }
  const slot = namedCrawlers.at(name);
  await untilCommitted(async () => lake.store.transact([update(slot, await lake.store.get(slot), crawler)]));
}

import { fileSlot, filesOf } from '../catalog/files.ts';
import { isLandingTable } from '../catalog/table-names.ts';
import { type SourceTable, type Table, tables } from '../catalog/tables.ts';
import { collect } from '../collections.ts';
import { namedCrawlers } from '../crawler/crawler.ts';
import { recordSightings } from '../crawler/record-sightings.ts';
import { MasticError } from '../errors.ts';
import type { Lake } from '../lake.ts';
import { overwrite } from '../store/changes.ts';
import { awaitLoad } from './await-load.ts';
import type { Waiting } from './await-run.ts';

/** Whether a named crawler found it, and so can find it again. */
export async function isCrawledTable(lake: Lake, table: Table): Promise<boolean> {
  if (table.kind === 'target') return table.manifest !== undefined;
  if (table.kind !== 'source') return table.kind === 'connected';
  return !isLandingTable(table.name) && !(await lake.store.value(namedCrawlers.at(table.crawler)))?.table;
}

/** Touches no file. The table's logs stay, so that jobs' bookmarks still hold if a crawl brings it back. */
export async function deleteCrawledTable(lake: Lake, table: Table, waiting: Waiting): Promise<void> {
  if (table.kind === 'source') {
    while (await recordAsGone(lake, table));
    if (!(await awaitLoad(lake, table.name, waiting)))
      throw new MasticError(`${table.name} is not deleted, because a run of it failed. See \`mastic runs\`.`);
  }
  await lake.store.transact([overwrite(tables.at(table.name), undefined)]);
}

/** False if no file was left. */
async function recordAsGone(lake: Lake, { name: table }: SourceTable): Promise<boolean> {
  const present = (await collect(lake.store.scan(filesOf(table)))).filter(({ object }) => object);
  const records = await lake.store.getMany(present.map(({ key }) => fileSlot(table, key)));
  const sightings = present.map(({ key, crawler: name }, n) => ({
    lead: { key, crawler: { name } },
    record: records[n],
  }));
  await recordSightings(lake, table, sightings);
  return present.length > 0;
}

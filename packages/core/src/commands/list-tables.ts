import { describeTable, type TableDescription } from '../catalog/describe-table.ts';
import { type Table, tables } from '../catalog/tables.ts';
import { collect } from '../collections.ts';
import { concurrently } from '../concurrently.ts';
import { describeConnected } from '../connections/describe-connected.ts';
import { describeExternal } from '../external/describe-external.ts';
import type { Lake } from '../lake.ts';

export function describeAnyTable(lake: Lake, table: Table): Promise<TableDescription> {
  if (table.kind === 'connected') return describeConnected(lake, table);
  return table.kind === 'external' ? describeExternal(lake, table) : describeTable(lake, table);
}

/** All but those that their crawler counts as deleted. */
export async function visibleTables(lake: Lake): Promise<TableDescription[]> {
  const all = await collect(lake.store.scan(tables));
  const described = await concurrently(all, (table) => describeAnyTable(lake, table));
  return described.filter(({ standing }) => standing !== 'deleted');
}

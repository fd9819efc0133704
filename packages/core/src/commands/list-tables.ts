import { describeTable, type TableDescription } from '../catalog/describe-table.ts';
import { databases, type Table, tables } from '../catalog/tables.ts';
import { collect, groupBy, unique } from '../collections.ts';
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

/** The columns and partition keys that have the text in their name or comment. Undefined if the table has it nowhere. */
export function searchTable(table: TableDescription, text: string): string[] | undefined {
  const has = (words?: string) => words?.toLowerCase().includes(text.toLowerCase()) === true;
  const matches = [
    ...table.columns.filter(({ name, comment }) => has(name) || has(comment)).map(({ name }) => name),
    ...table.partitionKeys.filter(has),
  ];
  return matches.length > 0 || has(table.table) || has(table.description) ? matches : undefined;
}

/** Those that were made by hand, and those of these tables. */
export async function listDatabases(lake: Lake, visible: TableDescription[]) {
  const made = new Map((await collect(lake.store.scan(databases))).map(({ name, description }) => [name, description]));
  const homes = groupBy(visible, ({ database }) => database);
  return unique([...made.keys(), ...homes.keys()])
    .sort()
    .map((name) => ({ name, tables: homes.get(name)?.length ?? 0, description: made.get(name) }));
}

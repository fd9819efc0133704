import type { TableDescription } from '../catalog/table-description.ts';
import { splitName } from '../catalog/table-names.ts';
import type { Lake } from '../lake.ts';
import { typeName } from '../schema/types.ts';
import { type ConnectedTable, connectedVersion } from './connected-table.ts';

/** From the catalog alone, so with no amounts. */
export async function describeConnected(lake: Lake, table: ConnectedTable): Promise<TableDescription> {
  const { schema } = await connectedVersion(lake, table);
  return {
    table: table.name,
    ...splitName(table.name),
    location: table.location,
    crawler: table.crawler,
    standing: table.deprecated ? 'deprecated' : undefined,
    version: table.version,
    held: 0,
    columns: schema.columns.map(({ name, type }, n) => ({
      name,
      type: typeName(type),
      why: `In the database: ${table.nativeColumns[n]}.`,
    })),
    partitionKeys: [],
    partitionTypes: [],
    partitions: [],
    settings: {},
    fileList: [],
  };
}

import type { FileDescription, TableDescription } from '../catalog/describe-table.ts';
import { type Partition, partitionFolder } from '../catalog/partitions.ts';
import { splitName } from '../catalog/table-names.ts';
import type { ExternalTable } from '../catalog/tables.ts';
import { collect } from '../collections.ts';
import type { Lake } from '../lake.ts';
import { plainName } from '../schema/names.ts';
import { partitionsOf } from './external-partitions.ts';
import { readExternalContents } from './read-external.ts';

/** From the catalog alone, with no amounts: the files may be out of reach, and nothing has counted their rows. */
export async function describeExternal(lake: Lake, table: ExternalTable): Promise<TableDescription> {
  const { Description, StorageDescriptor, PartitionKeys = [] } = table.definition;
  const partitionKeys = PartitionKeys.map(({ Name }) => plainName(Name));
  const partitions = (await collect(lake.store.scan(partitionsOf(table)))).map(({ definition: { Values } }) => {
    const partition: Partition = partitionKeys.map((key, n) => [key, Values[n] ?? null]);
    return { path: partitionFolder(partition).slice(0, -1), values: Object.fromEntries(partition) };
  });
  return {
    table: table.name,
    ...splitName(table.name),
    location: table.location,
    description: Description,
    version: table.version,
    held: 0,
    columns: (StorageDescriptor?.Columns ?? []).map(({ Name, Type = '', Comment }) => ({
      name: plainName(Name),
      type: Type,
      comment: Comment,
      why: 'Declared through the Glue API.',
    })),
    partitionKeys,
    partitionTypes: PartitionKeys.map(({ Type = '' }) => Type),
    partitions,
    settings: {},
    fileList: [],
  };
}

export const listExternalFiles = async (lake: Lake, table: ExternalTable): Promise<FileDescription[]> =>
  (await readExternalContents(lake, table)).files.map(({ origin, bytes }) => ({
    key: origin,
    state: 'present',
    bytes,
  }));

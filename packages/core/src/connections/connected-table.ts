import { type TableVersion, versionsOf } from '../catalog/tables.ts';
import { MasticError } from '../errors.ts';
import type { Lake } from '../lake.ts';
import type { RemoteName } from '../ports/connections.ts';
import type { QueryTable } from '../ports/engine.ts';
import type { StagingPlace } from '../query/staging.ts';
import type { TableContents } from '../query/table-contents.ts';
import { type Connection, findConnection, spell } from './connection.ts';
import { fieldsOf, versionFor } from './remote-columns.ts';
import { describeExisting, withDatabase } from './with-database.ts';

/** A table of a database, as a crawler found it. Its rows stay there. */
export interface ConnectedTable {
  kind: 'connected';
  name: string;
  /** Only for showing. */
  location: string;
  createdAt: string;
  crawler: string;
  connection: string;
  remote: RemoteName;
  version: number;
  /** Each column's name and type as the database has them. */
  nativeColumns: string[];
  /** The last crawl did not find it. */
  deprecated?: boolean;
}

/** All that a worker needs to find a table. */
export interface RemoteRef {
  connection: Connection;
  name: RemoteName;
}

export const connectedVersion = async ({ store }: Lake, table: ConnectedTable): Promise<TableVersion> =>
  (await store.require(versionsOf(table.name).at(table.version))).value;

export const remoteRef = async (lake: Lake, table: ConnectedTable): Promise<RemoteRef> => ({
  connection: await findConnection(lake, table.connection),
  name: table.remote,
});

export async function connectedContents(lake: Lake, table: ConnectedTable): Promise<TableContents> {
  const [version, remote] = await Promise.all([connectedVersion(lake, table), remoteRef(lake, table)]);
  return { name: table.name, version, bareVersions: [], files: [], remote };
}

/** For a query or a preview: all the table's rows, as they are when they are first asked for. */
export function openConnected(
  place: StagingPlace,
  contents: TableContents,
  remote: RemoteRef,
): Pick<QueryTable, 'partitions' | 'stage'> {
  let fetching: Promise<{ path: string }[]> | undefined;
  return {
    partitions: [{}],
    async stage(partitions) {
      if (partitions.length === 0) return [];
      fetching ??= fetchRows(place, contents, remote);
      return (await fetching).map(({ path }) => ({ path, partition: 0 }));
    },
  };
}

async function fetchRows(
  { engine, workspace, reach }: StagingPlace,
  { name: origin, version }: TableContents,
  { connection, name }: RemoteRef,
): Promise<{ path: string }[]> {
  if (!reach) {
    throw new MasticError(
      `${origin} is in a database, which cannot be reached from here. Have a job copy it to the lake, and use the copy.`,
    );
  }
  return withDatabase(reach, connection, async (database) => {
    const table = await describeExisting(database, name);
    if (versionFor(table, version) !== version)
      throw new MasticError(`The columns of ${spell(name)} have changed. Run its crawler, and try again.`);
    const batches = database.read(table, { kind: 'all' });
    return engine.storeRows({ columns: fieldsOf(table), origin, batches, workDir: workspace.dir });
  });
}

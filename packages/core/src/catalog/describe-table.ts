import { collect, groupBy, sortedBy, sum } from '../collections.ts';
import type { Lake } from '../lake.ts';
import { findColumn } from '../schema/declared.ts';
import { explainColumn } from '../schema/explain-column.ts';
import { typeName } from '../schema/types.ts';
import { columnFlags } from '../sensitive/table-masking.ts';
import { effectiveSettings, type TableSettings } from '../settings/table-settings.ts';
import { readManifest, storedTarget, targetHeads } from '../targets/manifest.ts';
import { currentLoad, type FileRecord, stateOfFile } from './files.ts';
import { type Partition, partitionFolder, partitionId } from './partitions.ts';
import { readSourceSnapshot, standingOf } from './source-snapshot.ts';
import { splitName } from './table-names.ts';
import {
  currentVersions,
  manifestOf,
  type SourceTable,
  type Table,
  type TableVersion,
  type TargetTable,
  tableSettings,
  versionsOf,
} from './tables.ts';

interface Amounts {
  files: number;
  rows: number;
  bytes: number;
}

export interface FileDescription {
  key: string;
  state: string;
  rows?: number;
  bytes: number;
}

/** An external table has no amounts. */
export interface TableDescription extends Partial<Amounts> {
  table: string;
  database: string;
  name: string;
  location: string;
  description?: string;
  crawler?: string;
  job?: string;
  /** What the crawler's `onGone` made of a table whose files are all gone. */
  standing?: 'deprecated' | 'deleted';
  version?: number;
  held: number;
  columns: {
    name: string;
    type: string;
    comment?: string;
    why: string;
    note?: string;
    /** The types of sensitive data that it seems to hold. */
    sensitive?: string[];
  }[];
  partitionKeys: string[];
  partitionTypes: string[];
  format?: string;
  partitions: (Partial<Amounts> & { path: string; values: Record<string, string | null>; deprecated?: boolean })[];
  settings: TableSettings;
  fileList: FileDescription[];
}

/** What can be told of a table without reading the records of its files or partitions. */
export type TableOutline = Pick<
  TableDescription,
  'table' | 'description' | 'columns' | 'partitionKeys' | 'partitionTypes'
>;

type Member = FileDescription & { rows: number; partition: Partition; present: boolean };

interface Contents {
  version?: TableVersion;
  members: Member[];
  standingOf(members: Member[]): TableDescription['standing'];
}

const amountsOf = (members: Member[]): Amounts => ({
  files: members.filter(({ present }) => present).length,
  rows: sum(members, ({ rows }) => rows),
  bytes: sum(members, ({ bytes }) => bytes),
});

export async function describeTable(lake: Lake, table: SourceTable | TargetTable): Promise<TableDescription> {
  const contents = await (table.kind === 'source' ? sourceContents : targetContents)(lake, manifestOf(table));
  const { version, members } = contents;
  const settings = await settingsOf(lake, table);
  return {
    table: table.name,
    ...splitName(table.name),
    location: table.location,
    description: settings.description,
    crawler: table.kind === 'source' ? table.crawler : undefined,
    job: jobOf(table),
    standing: contents.standingOf(members),
    version: version?.version,
    ...amountsOf(members),
    held: members.filter(({ state }) => state === 'held').length,
    ...(await shapeOf(table, version, settings)),
    format: table.kind === 'target' ? (version?.layout?.format ?? 'parquet') : undefined,
    partitions: describePartitions(contents),
    settings,
    fileList: members.map(({ key, state, rows, bytes }) => ({ key, state, rows, bytes })),
  };
}

export async function outlineTable(lake: Lake, table: SourceTable | TargetTable): Promise<TableOutline> {
  const manifest = manifestOf(table);
  const version =
    table.kind === 'source'
      ? await lake.store.value(currentVersions.at(manifest))
      : (await storedTarget(lake, manifest)).version;
  const settings = await settingsOf(lake, table);
  return { table: table.name, description: settings.description, ...(await shapeOf(table, version, settings)) };
}

const jobOf = (table: Table): string | undefined => (table.kind === 'target' ? table.job : undefined);

const settingsOf = async ({ store }: Lake, table: Table): Promise<TableSettings> =>
  effectiveSettings(await store.value(tableSettings.at((table.kind === 'target' && table.source) || table.name)));

async function shapeOf(table: Table, version: TableVersion | undefined, settings: TableSettings) {
  const { partitionKeys = [], partitionTypes } = version ?? {};
  return {
    columns: version ? await describeColumns(version, settings, jobOf(table)) : [],
    partitionKeys,
    partitionTypes: partitionKeys.map((_, n) => typeName(partitionTypes?.[n] ?? { kind: 'string' })),
  };
}

async function describeColumns(
  version: TableVersion,
  settings: TableSettings,
  job: string | undefined,
): Promise<TableDescription['columns']> {
  const comments = new Map(
    Object.entries(settings.comments ?? {}).map(([name, text]) => [findColumn(version.schema, name), text]),
  );
  const flagOf = await columnFlags(settings, version);
  return version.schema.columns.map((column) => ({
    name: column.name,
    type: typeName(column.type),
    comment: comments.get(column),
    sensitive: flagOf(column),
    ...(version.layout ? { why: `Written by job ${job}.` } : explainColumn(column)),
  }));
}

function describePartitions({ version, members, standingOf }: Contents): TableDescription['partitions'] {
  const partitions = [...groupBy(members, ({ partition }) => partitionId(partition)).values()]
    .filter((group) => version?.partitionKeys.length && standingOf(group) !== 'deleted')
    .map((group) => ({
      path: partitionFolder(group[0]?.partition ?? []).slice(0, -1),
      values: Object.fromEntries(group[0]?.partition ?? []),
      ...amountsOf(group),
      deprecated: standingOf(group) === 'deprecated' || undefined,
    }));
  return sortedBy(partitions, ({ path }) => path);
}

async function sourceContents(lake: Lake, table: string): Promise<Contents> {
  const snapshot = await readSourceSnapshot(lake, table);
  const describe = (file: FileRecord): Member => ({
    key: file.key,
    state: stateOfFile(file),
    rows: currentLoad(file)?.rows ?? 0,
    bytes: file.object?.size ?? 0,
    partition: file.partition,
    present: file.object !== undefined,
  });
  return {
    version: snapshot.version,
    members: snapshot.files.map(describe),
    standingOf: (members) =>
      standingOf(
        snapshot,
        members.map(({ present }) => present),
      ),
  };
}

async function targetContents(lake: Lake, table: string): Promise<Contents> {
  const head = (await lake.store.require(targetHeads.at(table))).value;
  const outputs = await readManifest(lake, table, head);
  return {
    version: await lake.store.value(versionsOf(table).at(head.schemaVersion)),
    members: outputs.map(({ key, rows, bytes, partition }) => ({
      key,
      state: 'published',
      rows,
      bytes,
      partition,
      present: true,
    })),
    standingOf: () => undefined,
  };
}

export const listVersions = (lake: Lake, table: Table): Promise<TableVersion[]> =>
  collect(lake.store.scan(versionsOf(manifestOf(table))));

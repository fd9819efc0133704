import { z } from 'zod';
import type { ExternalTable } from '#core/catalog/tables.ts';
import { checkReadable, readSettingsOf } from '#core/external/serde.ts';
import type { TargetNode } from '#core/graph/endpoints.ts';
import { type Conversion, converter, inert, oneInput, Path, refuse } from './conversion.ts';
import { databaseTarget } from './databases.ts';
import { catalogTable, tableOf } from './sources.ts';

/** What Studio checks when a target's own data quality is on. */
const DEFAULT_RULES = 'Rules = [ ColumnCount > 0 ]';

const policy = {
  EnableUpdateCatalog: z.boolean().default(false),
  UpdateBehavior: z.enum(['UPDATE_IN_DATABASE', 'LOG']).optional(),
};

const anyTarget = {
  Inputs: oneInput,
  PartitionKeys: z.array(Path).optional(),
  AutoDataQuality: z.strictObject({ IsEnabled: z.boolean().optional(), EvaluationContext: inert }).optional(),
  SchemaChangePolicy: z.strictObject(policy).optional(),
};

const inFolder = {
  ...anyTarget,
  Path: z.string(),
  Compression: z.string().optional(),
  NumberTargetPartitions: z.coerce.number().default(0),
  SchemaChangePolicy: z
    .strictObject({ ...policy, Database: z.string().optional(), Table: z.string().optional() })
    .optional(),
};

function write(node: z.output<z.ZodObject<typeof anyTarget>>, place: Partial<TargetNode>, job: Conversion): string {
  let input = job.input(node.Inputs[0]);
  if (node.AutoDataQuality?.IsEnabled) {
    input = job.add({ kind: 'quality', input, rules: DEFAULT_RULES, onFailure: 'continue' }, 'check');
  }
  if (place.table && node.SchemaChangePolicy?.UpdateBehavior === 'LOG') {
    job.note(`The columns of ${place.table} follow what the job writes, though UpdateBehavior is LOG.`);
  }
  const target: TargetNode = {
    kind: 'target',
    input,
    ...place,
    partitionBy: node.PartitionKeys?.map(job.column),
    sourceColumn: false,
  };
  const known = job.catalog.find(({ name }) => name === place.table);
  if (known?.kind === 'connected' && !place.location) return job.add(databaseTarget(input, known));
  if (known?.kind === 'source')
    refuse(`${known.name} is a crawler's table, which a job cannot write. Name a new table.`);
  return job.add(known?.kind === 'external' ? intoFolderOf(known, target) : target);
}

/** A table made through the API is whatever lies in its folder. A job registers no partitions for it. */
function intoFolderOf({ name, location, definition }: ExternalTable, target: TargetNode): TargetNode {
  const { format } = readSettingsOf(definition.StorageDescriptor ?? {}, definition.Parameters);
  const isFlat = !definition.PartitionKeys?.length && !target.partitionBy;
  if (!isFlat || (format !== 'parquet' && format !== 'json') || (target.format ?? format) !== format) {
    refuse(
      `${name} was made through the API, and is not unpartitioned Parquet or JSON like this node's files. Delete the table: the job makes its own.`,
    );
  }
  checkReadable(definition);
  return { ...target, table: undefined, location: target.location ?? location, format };
}

function compressionOf(asked: string | undefined, format: TargetNode['format'], job: Conversion) {
  if (asked === 'none' || asked === 'uncompressed') return 'none';
  if (asked === undefined || asked === 'gzip' || asked === 'zstd') return asked;
  if (asked === 'snappy' && format === 'parquet') return asked;
  job.note(
    `Mastic writes no ${asked} ${format}, so its files are ${format === 'parquet' ? 'snappy' : 'uncompressed'}.`,
  );
  return undefined;
}

function writeFolder(node: z.output<z.ZodObject<typeof inFolder>>, format: TargetNode['format'], job: Conversion) {
  if (node.NumberTargetPartitions)
    job.note('Mastic decides how many files to write, whatever NumberTargetPartitions is.');
  const { EnableUpdateCatalog, Database, Table } = node.SchemaChangePolicy ?? {};
  if (EnableUpdateCatalog && !(Database && Table)) refuse('EnableUpdateCatalog needs a Database and a Table.');
  const table = EnableUpdateCatalog && Database && Table ? tableOf({ Database, Table }) : undefined;
  return write(
    node,
    { table, location: node.Path, format, compression: compressionOf(node.Compression, format, job) },
    job,
  );
}

export const S3GlueParquetTarget = converter(inFolder, (node, job) => writeFolder(node, 'parquet', job));

export const S3DirectTarget = converter({ ...inFolder, Format: z.string() }, (node, job) => {
  const format = node.Format === 'glueparquet' ? 'parquet' : node.Format;
  return format === 'parquet' || format === 'csv' || format === 'json'
    ? writeFolder(node, format, job)
    : refuse(`Mastic writes parquet, csv and json, and not ${format}. Choose one of those.`);
});

export const CatalogTarget = converter({ ...anyTarget, ...catalogTable }, (node, job) =>
  write(node, { table: tableOf(node) }, job),
);

import { z } from 'zod';
import { texts } from '../definitions/fields.ts';
import { ReadSettings } from '../settings/read-settings.ts';

/** Either `table` or `path`. */
export const SourceNode = z.strictObject({
  kind: z.literal('source'),
  table: z.string().optional(),
  path: z.string().optional(),
  /** How the files at `path` are read. */
  settings: ReadSettings.optional(),
  /** A SQL predicate on partition columns alone. */
  partitions: z.string().optional(),
});
export type SourceNode = z.infer<typeof SourceNode>;

/** `table`, `location` or both. */
export const TargetNode = z.strictObject({
  kind: z.literal('target'),
  input: z.string(),
  table: z.string().optional(),
  location: z.string().optional(),
  format: z.enum(['parquet', 'csv', 'json']).optional(),
  compression: z.enum(['snappy', 'zstd', 'gzip', 'none']).optional(),
  partitionBy: texts.optional(),
  sourceColumn: z.boolean().optional(),
  mode: z.enum(['replace', 'append', 'upsert']).optional(),
  /** For `upsert`. */
  key: texts.optional(),
  /** For `upsert`: the column whose greatest value is the newest. Without it, the row that arrived last. */
  newest: z.string().optional(),
});
export type TargetNode = z.infer<typeof TargetNode>;

/** How a target's files are written. */
export interface FileLayout {
  format: NonNullable<TargetNode['format']>;
  compression: NonNullable<TargetNode['compression']>;
  /** Without the column, each file holds the rows of one origin. */
  sourceColumn: boolean;
}

export function layoutOf({ format = 'parquet', compression, sourceColumn = true }: TargetNode): FileLayout {
  const isParquet = format === 'parquet';
  return { format, compression: compression ?? (isParquet ? 'snappy' : 'none'), sourceColumn: isParquet && sourceColumn };
}

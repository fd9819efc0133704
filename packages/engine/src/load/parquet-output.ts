import type { DuckDBConnection } from '@duckdb/node-api';
import type { RewriteRequest } from '#core/ports/engine.ts';
import { makeRoomFor } from '../duckdb.ts';
import { exactPath, literal } from '../sql.ts';

const ROW_GROUP = { cells: 4_000_000, bytes: 32 * 1024 * 1024, fewestRows: 2048, mostRows: 122_880 };

const DICTIONARY_BYTES_PER_ROW = 12;

/**
 * COPY's options for Parquet of format version 1, which every reader opens. Each text column reserves its whole
 * dictionary at once, which thousands of them could not afford at the default size. A Bloom filter goes by a double's
 * bits, so with one, a search for 0 would skip the rows that are stored as -0.
 */
export const parquetOptions = (rowsPerGroup: number): string =>
  `FORMAT parquet, PARQUET_VERSION v1, WRITE_BLOOM_FILTER false, ROW_GROUP_SIZE ${rowsPerGroup},
    STRING_DICTIONARY_PAGE_SIZE_LIMIT ${rowsPerGroup * DICTIONARY_BYTES_PER_ROW}`;

/** Gives the number of rows. */
export async function writeParquet(
  connection: DuckDBConnection,
  select: string,
  path: string,
  row: { columns: number; bytes: number },
  compression: RewriteRequest['compression'] = 'snappy',
): Promise<number> {
  await makeRoomFor(connection, row.columns);
  const fitting = Math.min(ROW_GROUP.cells / row.columns, ROW_GROUP.bytes / row.bytes, ROW_GROUP.mostRows);
  const rows = Math.max(Math.floor(fitting), ROW_GROUP.fewestRows);
  const options = `${parquetOptions(rows)}, COMPRESSION ${literal(compression === 'none' ? 'uncompressed' : compression)}`;
  const result = await connection.run(`COPY (${select}) TO ${literal(path)} (${options})`);
  return result.rowsChanged;
}

/** Reads a file that `writeParquet` wrote. */
export const parquetAt = (path: string): string =>
  `read_parquet(${literal(exactPath(path))}, hive_partitioning = false)`;

import { withDuckDb } from '#engine/duckdb.ts';
import { literal } from '#engine/sql.ts';
import { CACHE } from '../cache.ts';
import { type Totals, totalsSql } from '../workload.ts';

export const parquetTotals = (pattern: string, measure = totalsSql): Promise<Totals> =>
  withDuckDb(CACHE, async (connection) => {
    const result = await connection.runAndReadAll(measure(`read_parquet(${literal(pattern)})`));
    return { rows: Number(result.value(0, 0)), cents: Number(result.value(1, 0)) };
  });

import type { DuckDBConnection, DuckDBType } from '@duckdb/node-api';
import type { QueryResult } from '#core/ports/engine.ts';
import { literal } from '../sql.ts';
import { jsonSafe, resultTypeName } from './result-values.ts';

export interface ResultColumn {
  name: string;
  type: DuckDBType;
}

/** Binds the query without running it. */
export async function resultColumns(connection: DuckDBConnection, sql: string): Promise<ResultColumn[]> {
  const statement = await connection.prepare(sql);
  const columns = Array.from({ length: statement.columnCount }, (_, index) => ({
    name: statement.columnName(index),
    type: statement.columnType(index),
  }));
  statement.destroySync();
  return columns;
}

/** DuckDB streams the lines to the file itself, as a CSV of one column that is never quoted. */
export async function writeResult(
  connection: DuckDBConnection,
  sql: string,
  columns: ResultColumn[],
  path: string,
): Promise<QueryResult> {
  const values = columns.map(({ type }, index) => jsonSafe(`c${index}`, type));
  const names = columns.map((_, index) => `c${index}`);
  const { rowsChanged } = await connection.run(`
    COPY (SELECT json_array(${values.join(', ')}) FROM query(${literal(sql)}) AS result(${names.join(', ')}))
    TO ${literal(path)} (FORMAT csv, HEADER false, QUOTE '', ESCAPE '', USE_TMP_FILE false)`);
  return { columns: columns.map(({ name, type }) => ({ name, type: resultTypeName(type) })), rows: rowsChanged, path };
}

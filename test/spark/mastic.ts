import { join } from 'node:path';
import { DuckDBTypeId as Id } from '@duckdb/node-api';
import { asColumnType } from '#engine/graph/types/result-type.ts';
import { printOrRefuse, resolveQuery } from '#engine/graph/user-sql/bind.ts';
import { parseQuery } from '#engine/query/parser.ts';
import { resultColumns } from '#engine/query/write-result.ts';
import { refuseUnnamed, sparkQuery } from '#engine/spark/translate.ts';
import { duckType, sparkName } from '#engine/spark/types/spark-type.ts';
import { ident, literal } from '#engine/sql.ts';
import { ARGUMENTS, TABLES } from './tables.ts';

/** Loads the tables that Spark left in `folder`, and gives a function that answers as `answer.py` does. */
export async function masticOver(connection, folder) {
  const tables = new Map();
  for (const name of Object.keys(TABLES)) {
    const file = `read_parquet(${literal(join(folder, name, '*.parquet'))})`;
    const results = await resultColumns(connection, `FROM ${file}`);
    const columns = results.map(({ name, type }) => ({ name, ...asColumnType(ident(name), type, []) }));
    const items = columns.map(({ name, value }) => `${value} AS ${ident(name)}`);
    await connection.run(`CREATE TABLE stored_${name} AS SELECT ${items} FROM ${file}`);
    tables.set(name, columns);
  }
  const stored = Object.keys(TABLES).map((name) => `${name} AS (FROM stored_${name})`);

  return async (text) => {
    const translated = sparkQuery(text, tables, ARGUMENTS);
    refuseUnnamed(translated);
    const query = await parseQuery(connection, translated.sql);
    await resolveQuery({ connection, arguments: {} }, query, tables);
    const result = await connection.runAndReadAll(`WITH ${stored} FROM (${await printOrRefuse(connection, query)})`);
    const types = translated.columns.map(({ type }) => type);
    const claimed = await resultColumns(connection, `SELECT ${types.map((type) => `NULL::${duckType(type)}`)}`);
    return {
      names: translated.columns.map(({ name }) => name),
      // A type counts only if DuckDB's result really has it.
      types: types.map((type, at) => {
        const actual = String(result.columnType(at));
        return type.kind === 'void' || actual === String(claimed[at].type) ? sparkName(type) : actual;
      }),
      rows: result.getRows().map((row) => row.map((value, at) => plain(value, result.columnType(at)))),
      used: translated.used,
    };
  };
}

function plain(value, type) {
  if (value === null || typeof value === 'boolean') return value;
  if ([Id.FLOAT, Id.DOUBLE].includes(type.typeId)) return Number.isFinite(value) ? value : String(value);
  if (type.typeId === Id.LIST) return value.items.map((item) => plain(item, type.valueType));
  if (type.typeId === Id.STRUCT)
    return type.entryNames.map((name, at) => plain(value.entries[name], type.entryTypes[at]));
  if (type.typeId === Id.MAP) return value.entries.map((entry) => [entry.key, plain(entry.value, type.valueType)]);
  return String(value);
}

/** Two mathematics libraries may differ in a double's last bits. */
const SIGNIFICANT_DIGITS = 14;

/** What has to agree. */
export function comparable(query, { error, names, types, rows }) {
  if (error) return { error };
  const lines = rows.map((row) =>
    JSON.stringify(row, (_, value) =>
      typeof value === 'number' ? Number(value.toPrecision(SIGNIFICANT_DIGITS)) : value,
    ),
  );
  return { names, types, rows: /order by [^()]*(\(\w+\)[^()]*)?$/.test(query) ? lines : lines.sort() };
}

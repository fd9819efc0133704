import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { MasticError } from '#core/errors.ts';
import { withDuckDb } from '../../duckdb.ts';
import { literal } from '../../sql.ts';
import { runQuery } from '../run-query.ts';

/** Tables made of Parquet files in a temporary folder, which notes the partitions that each query stages. */
export function testLake(prefix = 'mastic-query-') {
  const folder = mkdtempSync(join(tmpdir(), prefix));
  afterAll(() => rmSync(folder, { recursive: true }));
  const tables = new Map();

  /** Each of `files` is `[partition values, a SELECT that gives its rows]`. A column's type may be just its kind. */
  async function addTable(name, columns, partitionKeys, files, partitionTypes) {
    const paths = files.map(() => join(folder, crypto.randomUUID()));
    await withDuckDb(folder, async (connection) => {
      for (const [index, [, select]] of files.entries()) {
        const rows = `SELECT *, ${literal(`${name}/${index}.csv`)} AS _source_file FROM (${select})`;
        await connection.run(`COPY (${rows}) TO ${literal(paths[index])} (FORMAT parquet)`);
      }
    });
    const fields = Object.entries(columns).map(([name, type]) => ({ name, type: type.kind ? type : { kind: type } }));
    tables.set(name, {
      columns: fields,
      partitionKeys,
      partitionTypes,
      partitions: files.map(([values]) => values),
      paths,
    });
    return paths;
  }

  async function query(sql) {
    const staged = {};
    const opened = [];
    async function openTable(database, name) {
      opened.push([database, name]);
      const key = (database ? `${database}.${name}` : name).toLowerCase();
      const table = tables.get(key);
      if (!table) throw new MasticError(`There is no table ${key}.`);
      async function stage(partitions) {
        staged[key] = partitions;
        return partitions.map((partition) => ({ partition, path: table.paths[partition] }));
      }
      return { ...table, stage };
    }
    const result = await runQuery({ sql, openTable, workDir: folder });
    const lines = readFileSync(result.path, 'utf8').split('\n').slice(0, -1);
    const names = result.columns.map(({ name }) => name);
    return { ...result, names, values: lines.map((line) => JSON.parse(line)), staged, opened };
  }

  return { folder, addTable, query };
}

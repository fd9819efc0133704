import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { workDir } from '../formats/testing/open-bytes.ts';
import { sql, Table } from '../load/testing/table.ts';
import { literal } from '../sql.ts';

async function loaded(contents, settings) {
  const table = await new Table(settings).add(contents);
  expect(table.holds).toEqual({});
  expect(JSON.stringify([table.schema, table.notes])).not.toMatch(/ann@|Smith|42424/);
  return sql(`SELECT * EXCLUDE (_source_file) FROM read_parquet(${literal(table.parts[0].path)})`);
}

it('masks the declared types of Parquet', async () => {
  const path = join(workDir, 'people.parquet');
  await sql(
    `COPY (SELECT 4242424242424242 AS a, 4242424242424242 AS b, [{mail: 'ann@b.io', n: 1.5::DOUBLE}] AS c) TO ${literal(path)}`,
  );
  expect(await loaded({ 'a.parquet': readFileSync(path) }, { mask: { whole: ['b'], action: 'partial' } })).toEqual([
    { a: null, b: '************4242', c: [{ mail: '*******@b.io', n: 1.5 }] },
  ]);
});

it('sees through the escapes and mixed values of JSON', async () => {
  const lines = String.raw`{"to":"ann\u0040b.io","any":{"k":"ann@b.io"},"n":12.50}${'\n'}{"to":null,"any":4242424242424242,"n":1}`;
  expect(await loaded({ 'a.jsonl': lines }, { mask: {} })).toEqual([
    { to: '*******', any: '{"k":"*******"}', n: 12.5 },
    { to: null, any: '*******', n: 1 },
  ]);
});

it('knows a column by its position or its new name', async () => {
  const settings = { header: false, columns: ['id', 'who'], rename: { who: 'name' }, mask: { whole: ['name'] } };
  expect(await loaded({ 'a.csv': '1,Ann Smith\n' }, settings)).toEqual([{ id: '1', name: '*******' }]);
});

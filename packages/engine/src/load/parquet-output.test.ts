import { expect, it } from 'vitest';
import { withDuckDb } from '../duckdb.ts';
import { workDir } from '../formats/testing/open-bytes.ts';
import { parquetAt, writeParquet } from './parquet-output.ts';

it('writes 2,000 text columns within the memory limit', async () => {
  const columns = Array.from({ length: 2000 }, (_, at) => `word AS c${at}`);
  const select = `SELECT ${columns} FROM (SELECT 'w' || range % 50 AS word FROM range(2048))`;
  const row = { columns: columns.length, bytes: 8000 };
  expect(await withDuckDb(workDir, (duck) => writeParquet(duck, select, `${workDir}/wide.parquet`, row))).toBe(2048);
});

it('writes a file in which a search for 0 finds -0 too', async () => {
  const path = `${workDir}/zeros.parquet`;
  const found = await withDuckDb(workDir, async (duck) => {
    const select = "SELECT ['-0.0', '0', '-1', '1'][range % 4 + 1]::DOUBLE AS n FROM range(400)";
    await writeParquet(duck, select, path, { columns: 1, bytes: 8 });
    return (await duck.runAndReadAll(`FROM ${parquetAt(path)} WHERE n = 0`)).getRows();
  });
  expect(found).toHaveLength(200);
});

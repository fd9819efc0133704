import { expect, it } from 'vitest';
import { withDuckDb } from '../duckdb.ts';
import { workDir } from '../formats/testing/open-bytes.ts';
import { writeParquet } from './parquet-output.ts';

it('writes 2,000 text columns within the memory limit', async () => {
  const columns = Array.from({ length: 2000 }, (_, at) => `word AS c${at}`);
  const select = `SELECT ${columns} FROM (SELECT 'w' || range % 50 AS word FROM range(2048))`;
  const row = { columns: columns.length, bytes: 8000 };
  expect(await withDuckDb(workDir, (duck) => writeParquet(duck, select, `${workDir}/wide.parquet`, row))).toBe(2048);
});

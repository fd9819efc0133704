import { execFile } from 'node:child_process';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { sparkEnvironment, sparkPython } from '../../scripts/pyspark.ts';
import { ARGUMENTS, TABLES } from './tables.ts';

const SCRIPT = fileURLToPath(new URL('answer.py', import.meta.url));

/** Spark's answers by query, from one session. Leaves each table in `folder`, as Parquet. */
export async function askSpark(folder, queries) {
  await writeFile(join(folder, 'request.json'), JSON.stringify({ tables: TABLES, arguments: ARGUMENTS, queries }));
  const python = sparkPython();
  const env = { ...process.env, ...sparkEnvironment(python, folder), TZ: 'UTC' };
  await promisify(execFile)(python, [SCRIPT, folder], { cwd: folder, env, maxBuffer: 2 ** 26 });
  const answers = JSON.parse(await readFile(join(folder, 'answers.json'), 'utf8'));
  return new Map(queries.map((query, index) => [query, answers[index]]));
}

import { execFileSync } from 'node:child_process';
import { linkSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { CsvFile } from '../taxi-file.ts';
import { type Contender, type Totals, totalsSql } from '../workload.ts';

export const CLI = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const TABLE = 'trips';

export const masticSync = (file: CsvFile): Contender => ({
  name: 'mastic sync',
  prepare(lake) {
    const landing = join(lake, 'landing', TABLE);
    mkdirSync(landing, { recursive: true });
    linkSync(file.path, join(landing, 'trips.csv'));
    return { program: process.execPath, args: [CLI, 'sync', '--lake', lake] };
  },
  totals: totalsOf,
});

export const masticIngest = (file: CsvFile): Contender => ({
  name: 'mastic ingest',
  prepare: (lake) => ({
    program: process.execPath,
    args: [CLI, 'ingest', file.path, '--table', TABLE, '--lake', lake],
  }),
  totals: totalsOf,
});

export async function totalsOf(lake: string, table = `curated.${TABLE}`): Promise<Totals> {
  const query = [CLI, 'query', totalsSql(table), '--format', 'json', '--lake', lake];
  return JSON.parse(execFileSync(process.execPath, query, { encoding: 'utf8' }))[0];
}

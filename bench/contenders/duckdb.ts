import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ident, literal } from '#engine/sql.ts';
import type { CsvFile } from '../taxi-file.ts';
import type { Contender } from '../workload.ts';
import { parquetTotals } from './parquet-totals.ts';

const SCRIPT = fileURLToPath(new URL('duckdb-run.mjs', import.meta.url));
const OUTPUT = 'trips.parquet';

export const bareDuckDb = (file: CsvFile): Contender => ({
  name: 'DuckDB COPY, types given',
  prepare(folder) {
    const columns = Object.entries(file.columns).map(([name, type]) => `${ident(name)}: ${literal(type)}`);
    const rows = `read_csv(${literal(file.path)}, header = true, auto_detect = false, columns = {${columns.join(', ')}})`;
    const copy = `COPY (FROM ${rows}) TO ${literal(join(folder, OUTPUT))} (FORMAT parquet, COMPRESSION snappy)`;
    return { program: process.execPath, args: [SCRIPT, copy] };
  },
  totals: (folder) => parquetTotals(join(folder, OUTPUT)),
});

import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { count } from '#core/count.ts';
import { ident, literal } from '#engine/sql.ts';
import { CACHE } from '../cache.ts';
import { masticSync } from '../contenders/mastic.ts';
import { type CsvFile, taxiFile } from '../taxi-file.ts';
import { type Contender, type Options, outcomeOf, type Workload } from '../workload.ts';
import { FULL_ROWS } from './large-file.ts';

const BARE_DUCKDB = fileURLToPath(new URL('../contenders/duckdb-run.mjs', import.meta.url));

/** They read all 17 columns. */
const RULES = [
  'RowCount > 0',
  'Sum "total_amount" > 0',
  'IsComplete "vendorid"',
  'IsComplete "tpep_pickup_datetime"',
  'Completeness "passenger_count" > 0.9',
  'ColumnValues "vendorid" in [1, 2, 4]',
  'ColumnValues "tpep_pickup_datetime" >= "2018-01-01"',
  'ColumnValues "tpep_dropoff_datetime" <= now()',
  'ColumnValues "passenger_count" between -1 and 10',
  'ColumnValues "trip_distance" >= 0',
  'ColumnValues "ratecodeid" <= 99',
  'ColumnValues "store_and_fwd_flag" in ["Y", "N"]',
  'ColumnValues "pulocationid" between 0 and 266',
  'ColumnValues "dolocationid" between 0 and 266',
  'ColumnValues "fare_amount" > 0 with threshold > 0.9',
  'ColumnValues "tip_amount" >= 0 where "payment_type = 1" with threshold > 0.9',
  'ColumnValues "extra" < 100',
  'ColumnValues "mta_tax" <= 1',
  'ColumnLength "store_and_fwd_flag" = 1',
  'DistinctValuesCount "payment_type" < 10',
  'Mean "tolls_amount" < 50',
  'Mean "improvement_surcharge" < 1',
  'StandardDeviation "total_amount" < 500',
  'ColumnCorrelation "trip_distance" "fare_amount" > 0',
  'ColumnCount = 17',
];

export function quality({ rows }: Options): Workload {
  const file = taxiFile(rows);
  const lake = mkdtempSync(join(CACHE, 'lake-'));
  process.on('exit', () => rmSync(lake, { recursive: true }));
  const { program, args } = masticSync(file).prepare(lake);
  execFileSync(program, args, { stdio: 'ignore' });
  const [mastic, baseline] = [qualityRun(args[0] as string, lake), oneAggregate(file, lake)];
  return {
    title: `${RULES.length} quality rules on ${count(rows, 'row')} of Parquet`,
    expected: file,
    contenders: [mastic, baseline],
    baseline,
    judge(figuresOf) {
      const ratio = figuresOf(mastic).seconds / figuresOf(baseline).seconds;
      const outcome = rows < FULL_ROWS ? 'not judged' : outcomeOf(ratio <= 3);
      return [{ target: 'at most 3× one aggregate over all columns', measured: `${ratio.toFixed(2)}×`, outcome }];
    },
  };
}

function qualityRun(cli: string, lake: string): Contender {
  const command = (...args: string[]) => [cli, 'quality', ...args, '--json', '--lake', lake];
  const ask = (...args: string[]) => JSON.parse(execFileSync(process.execPath, command(...args), { encoding: 'utf8' }));
  return {
    name: 'mastic quality run',
    prepare: () => ({
      program: process.execPath,
      args: command('run', '--table', 'trips', '--rules', `Rules = [${RULES}]`),
    }),
    async totals() {
      const { rows, rules } = ask('show', ask('history')[0].id);
      return { rows, cents: Math.round(100 * rules[1].metrics['Column.total_amount.Sum']) };
    },
  };
}

/** The greatest value of every column. The sum keeps DuckDB from answering from the files' statistics. */
function oneAggregate({ columns }: CsvFile, lake: string): Contender {
  const greatest = Object.keys(columns).map((name) => `max(${ident(name)})`);
  const totals = 'count(*) AS "rows", round(100 * sum(total_amount))::BIGINT AS cents';
  const select = `SELECT ${totals}, ${greatest.join(', ')} FROM ${literal(join(lake, 'curated/trips/*.parquet'))}`;
  const output = (folder: string) => join(folder, 'aggregate.json');
  return {
    name: 'DuckDB, one aggregate',
    prepare: (folder) => ({
      program: process.execPath,
      args: [BARE_DUCKDB, `COPY (${select}) TO ${literal(output(folder))}`],
    }),
    totals: async (folder) => JSON.parse(readFileSync(output(folder), 'utf8')),
  };
}

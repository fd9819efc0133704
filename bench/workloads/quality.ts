import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { count } from '#core/count.ts';
import { ident, literal } from '#engine/sql.ts';
import { timeDuckDb } from '../contenders/duckdb.ts';
import { loadedLake, mastic, parquetIn, timeMastic } from '../contenders/mastic.ts';
import { TRIP_COLUMNS } from '../inputs/trips.ts';
import { atMost, timeRatio } from '../targets.ts';
import { BRIEF, type Contender, type Options, type Totals, type Workload } from '../workload.ts';
import { monthOfTrips } from './large-file.ts';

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

export async function quality(options: Options): Promise<Workload> {
  const trips = await monthOfTrips(options);
  const lake = loadedLake(trips);
  const [rules, bare] = [qualityRun(lake, trips), oneAggregate(lake, trips)];
  return {
    title: `${RULES.length} rules on ${count(trips.rows, 'row')}`,
    contenders: [rules, bare],
    judge: (figuresOf) => [atMost(3, 'one aggregate of every column', timeRatio(figuresOf(rules), figuresOf(bare)))],
  };
}

function qualityRun(lake: string, expected: Totals): Contender {
  const ask = (...words: string[]) => JSON.parse(mastic(lake, ['quality', ...words, '--json']));
  return {
    name: '`mastic quality run`',
    ...BRIEF,
    run: () => timeMastic(lake, ['quality', 'run', '--table', 'trips', '--rules', `Rules = [${RULES}]`]),
    async totals() {
      const { rows, rules } = ask('show', ask('history')[0].id);
      return { rows, cents: Math.round(100 * rules[1].metrics['Column.total_amount.Sum']) };
    },
    expected,
  };
}

/** The greatest value of every column. The sum keeps DuckDB from answering from the files' statistics. */
function oneAggregate(lake: string, expected: Totals): Contender {
  const greatest = Object.keys(TRIP_COLUMNS).map((name) => `max(${ident(name)})`);
  const totals = 'count(*) AS "rows", round(100 * sum(total_amount))::BIGINT AS cents';
  const select = `SELECT ${totals}, ${greatest.join(', ')} FROM ${literal(parquetIn(lake, 'trips'))}`;
  const output = (folder: string) => join(folder, 'aggregate.json');
  return {
    name: 'One aggregate in bare DuckDB',
    ...BRIEF,
    run: (folder) => timeDuckDb(`COPY (${select}) TO ${literal(output(folder))}`, folder),
    totals: async (folder) => JSON.parse(readFileSync(output(folder), 'utf8')),
    expected,
  };
}

import { statSync } from 'node:fs';
import { count } from '#core/count.ts';
import { bytes } from '#core/quantities.ts';
import { bareDuckDb } from '../contenders/duckdb.ts';
import { masticSync } from '../contenders/mastic.ts';
import { pySpark } from '../contenders/spark.ts';
import { taxiFile } from '../taxi-file.ts';
import { type Options, outcomeOf, type Workload } from '../workload.ts';

/** A month of New York's yellow taxis. The targets are set for this size. */
export const FULL_ROWS = 8_700_000;

export function largeFile({ rows, spark }: Options): Workload {
  const file = taxiFile(rows);
  const mastic = masticSync(file);
  const baseline = bareDuckDb(file);
  const outcome = (met: boolean) => (rows < FULL_ROWS ? 'not judged' : outcomeOf(met));
  return {
    title: `CSV to Parquet: ${count(rows, 'row')}, ${bytes(statSync(file.path).size)}`,
    expected: file,
    contenders: [mastic, baseline, ...(spark ? [pySpark(file, 'given'), pySpark(file, 'inferred')] : [])],
    baseline,
    judge(figuresOf) {
      const { seconds, peakBytes } = figuresOf(mastic);
      const ratio = seconds / figuresOf(baseline).seconds;
      return [
        { target: 'at most 2× bare DuckDB', measured: `${ratio.toFixed(2)}×`, outcome: outcome(ratio <= 2) },
        {
          target: 'peak memory under 1 GB',
          measured: peakBytes ? bytes(peakBytes) : 'not measured',
          outcome: peakBytes ? outcome(peakBytes < 1e9) : 'not judged',
        },
      ];
    },
  };
}

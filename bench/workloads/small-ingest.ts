import { duration } from '#core/quantities.ts';
import { bareDuckDb } from '../contenders/duckdb.ts';
import { masticIngest } from '../contenders/mastic.ts';
import { pySpark } from '../contenders/spark.ts';
import { taxiFile } from '../taxi-file.ts';
import { type Options, outcomeOf, type Workload } from '../workload.ts';

export function smallIngest({ spark }: Options): Workload {
  const file = taxiFile(1000);
  const mastic = masticIngest(file);
  const baseline = bareDuckDb(file);
  return {
    title: 'A whole ingest into a new lake: 1,000 rows',
    expected: file,
    contenders: [mastic, baseline, ...(spark ? [pySpark(file, 'inferred')] : [])],
    baseline,
    judge(figuresOf) {
      const { seconds } = figuresOf(mastic);
      return [{ target: 'under 1 s', measured: duration(seconds * 1000), outcome: outcomeOf(seconds < 1) }];
    },
  };
}

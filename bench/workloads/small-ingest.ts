import { bareDuckDb } from '../contenders/duckdb.ts';
import { timeMastic, totalsOf } from '../contenders/mastic.ts';
import { taxiFile, typedTrips } from '../inputs/taxi.ts';
import { timeUnder } from '../targets.ts';
import { BRIEF, type Contender, type Workload } from '../workload.ts';

export async function smallIngest(): Promise<Workload> {
  const trips = await taxiFile(1000);
  const mastic: Contender = {
    name: '`mastic ingest`',
    ...BRIEF,
    run: (lake) => timeMastic(lake, ['ingest', trips.files[0]]),
    totals: totalsOf,
    expected: trips,
  };
  return {
    title: '1,000 rows',
    contenders: [mastic, { ...bareDuckDb(`FROM ${typedTrips(trips)}`, trips), ...BRIEF }],
    judge: (figuresOf) => [timeUnder(1, figuresOf(mastic))],
  };
}

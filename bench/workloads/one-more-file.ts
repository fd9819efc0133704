import { copyFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { count } from '#core/count.ts';
import { loadedLake, timeMastic, totalsOf } from '../contenders/mastic.ts';
import { countRequests } from '../count-requests.ts';
import type { Input } from '../inputs/cached.ts';
import { smallFiles, taxiFile } from '../inputs/taxi.ts';
import { atMost, timeRatio } from '../targets.ts';
import { BRIEF, type Contender, type Options, type Workload } from '../workload.ts';
import { manySmallFiles } from './other-loads.ts';

const PARTITIONS = 10;
/** Enough for one of their commits to compact. */
const FILES_COUNTED = 8;

export async function oneMoreFile(options: Options): Promise<Workload> {
  const file = await taxiFile(100);
  const large = await growing(await manySmallFiles(options), file);
  const small = await growing(await smallFiles(10, PARTITIONS), file);
  const requests = atMost(1.5, 'the store requests', large.requests / small.requests);
  return {
    title: '100 rows',
    contenders: [large, small],
    judge: (figuresOf) => [
      atMost(1.5, 'the time in a table of 10 files', timeRatio(figuresOf(large), figuresOf(small))),
      {
        ...requests,
        measured: `${requests.measured} (${Math.round(large.requests)} against ${Math.round(small.requests)})`,
      },
    ],
  };
}

/** The file goes into another partition each time, as a partition holds a repeated file back. */
async function growing(table: Input, file: Input): Promise<Contender & { requests: number }> {
  const lake = loadedLake(table);
  let [added, requests] = [0, 0];
  while (added < FILES_COUNTED) {
    const key = `landing/trips/zone=${added++}/trips.csv`;
    mkdirSync(dirname(join(lake, key)), { recursive: true });
    copyFileSync(file.files[0], join(lake, key));
    requests += await countRequests(lake, key);
  }
  return {
    name: `\`mastic ingest\`, into ${count(table.files.length, 'file')}`,
    ...BRIEF,
    requests: requests / FILES_COUNTED,
    run: () => timeMastic(lake, ['ingest', file.files[0], '--partition', `zone=${added++}`]),
    async totals() {
      const { rows, cents } = await totalsOf(lake);
      return { rows: (rows - table.rows) / added, cents: (cents - table.cents) / added };
    },
    expected: file,
  };
}

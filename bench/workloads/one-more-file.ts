import { copyFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { count } from '#core/count.ts';
import { loadedLake, timeMastic, totalsOf } from '../contenders/mastic.ts';
import { countRequests } from '../count-requests.ts';
import type { Input } from '../inputs/cached.ts';
import { smallFiles, taxiFile } from '../inputs/taxi.ts';
import { atMost, timeRatio } from '../targets.ts';
import { BRIEF, type Contender, type Options, type Totals, type Workload } from '../workload.ts';
import { manySmallFiles } from './other-loads.ts';

/** Enough in one partition for a commit to compact them. */
const FILES_COUNTED = 8;

export async function oneMoreFile(options: Options): Promise<Workload> {
  const file = await taxiFile(100);
  const large = await growing(await manySmallFiles(options), file);
  const small = await growing(await smallFiles(10, 10), file);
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

/** The timed file goes into another partition each time, as a partition holds a repeated file back. */
async function growing(table: Input, file: Input): Promise<Contender & { requests: number }> {
  const lake = loadedLake(table);
  const counted = await smallFiles(FILES_COUNTED, 1);
  let requests = 0;
  for (const path of counted.files) {
    const key = `landing/trips/zone=0/more-${basename(path)}`;
    copyFileSync(path, join(lake, key));
    requests += await countRequests(lake, key);
  }
  let added = 0;
  return {
    name: `\`mastic ingest\`, into ${count(table.files.length, 'file')}`,
    ...BRIEF,
    requests: requests / FILES_COUNTED,
    run: () => timeMastic(lake, ['ingest', file.files[0], '--partition', `zone=${++added}`]),
    async totals() {
      const all = await totalsOf(lake);
      const each = (total: keyof Totals) => (all[total] - table[total] - counted[total]) / added;
      return { rows: each('rows'), cents: each('cents') };
    },
    expected: file,
  };
}

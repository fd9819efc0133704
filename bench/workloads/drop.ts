import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CLI, totalsOf } from '../contenders/mastic.ts';
import type { Input } from '../inputs/cached.ts';
import { taxiFile } from '../inputs/taxi.ts';
import { timeUnder } from '../targets.ts';
import { BRIEF, type Contender, type Figures, type Workload } from '../workload.ts';

const SETTLE_MS = 500;
const GIVE_UP_MS = 30_000;

export async function drop(): Promise<Workload> {
  const trips = await taxiFile(1000);
  const dev: Contender = {
    name: '`mastic dev`, its first file',
    ...BRIEF,
    run: (lake) => timeDrop(lake, trips),
    totals: totalsOf,
    expected: trips,
  };
  return { title: '1,000 rows', contenders: [dev], judge: (figuresOf) => [timeUnder(1, figuresOf(dev))] };
}

/** From the write of the file until `dev` reports its load, which it does after the commit. */
async function timeDrop(lake: string, { files }: Input): Promise<Figures> {
  const dev = spawn(process.execPath, [CLI, 'dev', '--no-open', '--lake', lake], { timeout: GIVE_UP_MS });
  const ended = once(dev, 'close');
  let output = '';
  const says = (pattern: RegExp) =>
    new Promise<void>((resolve, reject) => {
      for (const stream of [dev.stdout, dev.stderr]) {
        stream.on('data', (text) => {
          output += text;
          if (pattern.test(output)) resolve();
        });
      }
      ended.then(() => reject(new Error(`mastic dev ended without saying ${pattern}:\n${output}`)), reject);
    });
  try {
    await says(/^Watching /m);
    await sleep(SETTLE_MS);
    const [folder, bytes] = [join(lake, 'landing/trips'), readFileSync(files[0])];
    const start = performance.now();
    mkdirSync(folder);
    writeFileSync(join(folder, 'trips.csv'), bytes);
    await says(/curated\.trips/);
    return { seconds: (performance.now() - start) / 1000 };
  } finally {
    dev.kill();
    await ended;
  }
}

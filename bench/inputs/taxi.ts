import { appendFileSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { withDuckDb } from '#engine/duckdb.ts';
import { ident, literal } from '#engine/sql.ts';
import { CACHE } from '../cache.ts';
import { cached, type Input } from './cached.ts';
import { seededRandom } from './random.ts';
import { TRIP_COLUMNS, writeTrips } from './trips.ts';

const SEED = 2018;
const ROWS_PER_SMALL_FILE = 100;

export const taxiFile = (rows: number): Promise<Input> =>
  cached(`taxi-${rows}`, (folder) => ({
    rows,
    cents: writeTrips(join(folder, 'trips.csv'), rows, seededRandom(SEED)),
  }));

/** One file with the rows of `once` several times over. */
export const repeated = (once: Input, times: number): Promise<Input> =>
  cached(`taxi-${once.rows}-times-${times}`, (folder) => {
    const bytes = readFileSync(once.files[0]);
    const body = bytes.subarray(bytes.indexOf('\n') + 1);
    for (let n = 0; n < times; n++) appendFileSync(join(folder, 'trips.csv'), n === 0 ? bytes : body);
    return { rows: once.rows * times, cents: once.cents * times };
  });

/** DuckDB's scan of a taxi file, with the types given. */
export function typedTrips({ files }: Input): string {
  const columns = Object.entries(TRIP_COLUMNS).map(([name, type]) => `${ident(name)}: ${literal(type)}`);
  return `read_csv(${literal(files[0])}, header = true, auto_detect = false, columns = {${columns.join(', ')}})`;
}

export const asJsonLines = (csv: Input): Promise<Input> =>
  cached(`taxi-${csv.rows}-json`, async (folder) => {
    const copy = `COPY (FROM ${typedTrips(csv)}) TO ${literal(join(folder, 'trips.jsonl'))} (FORMAT json)`;
    await withDuckDb(CACHE, (connection) => connection.run(copy));
    return csv;
  });

/** Files that all differ, spread evenly over the partitions `zone=0`, `zone=1`… */
export const smallFiles = (files: number, partitions: number): Promise<Input> =>
  cached(`taxi-${files}-files-in-${partitions}`, (folder) => {
    const random = seededRandom(SEED + files);
    let cents = 0;
    for (let n = 0; n < files; n++) {
      const partition = join(folder, `zone=${n % partitions}`);
      mkdirSync(partition, { recursive: true });
      cents += writeTrips(join(partition, `trips-${n}.csv`), ROWS_PER_SMALL_FILE, random);
    }
    return { rows: files * ROWS_PER_SMALL_FILE, cents };
  });

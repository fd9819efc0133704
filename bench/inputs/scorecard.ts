import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { cached, type Input } from './cached.ts';
import { seededRandom } from './random.ts';

const SEED = 1986;
const YEARS = [1998, 2018];

type Cell = (random: () => number) => string;

const integer: Cell = (random) => String(Math.floor(10 ** (4 * random()) * random()));
const fraction: Cell = (random) => String(Math.round(random() * 10_000) / 10_000);
const name: Cell = (random) => `College ${Math.floor(random() * 1e6)}${random() < 0.1 ? ', Main Campus' : ''}`;
const sometimes =
  (share: number, text: string, cell: Cell): Cell =>
  (random) =>
    random() < share ? text : cell(random);
const suppressed = (cell: Cell) => sometimes(0.6, 'PrivacySuppressed', cell);

/** How many columns of each kind, about as in the College Scorecard's file for 1998–99. With the amount, 1,986. */
const KINDS: [count: number, cell: Cell][] = [
  [13, name],
  [238, sometimes(0.1, 'NULL', integer)],
  [74, sometimes(0.1, 'NULL', fraction)],
  [68, sometimes(0.2, 'NULL', suppressed(integer))],
  [208, sometimes(0.2, 'NULL', suppressed(fraction))],
  [1384, () => 'NULL'],
];

/** Two years in the shape of the US Department of Education's College Scorecard. */
export const scorecard = (rowsPerYear: number): Promise<Input> =>
  cached(`scorecard-${rowsPerYear}`, (folder) => {
    const random = seededRandom(SEED);
    const columns = KINDS.flatMap(([count, cell]) => Array<Cell>(count).fill(cell));
    let cents = 0;
    for (const year of YEARS) {
      const add = (cells: string[]) => appendFileSync(join(folder, `${year}.csv`), `${cells.map(quoted).join(',')}\n`);
      add(['total_amount', ...columns.map((_, at) => `MEASURE_${at}`)]);
      for (let row = 0; row < rowsPerYear; row++) {
        const amount = Math.floor(random() * 1e6);
        cents += amount;
        add([(amount / 100).toFixed(2), ...columns.map((cell) => cell(random))]);
      }
    }
    return { rows: rowsPerYear * YEARS.length, cents };
  });

const quoted = (cell: string): string => (cell.includes(',') ? `"${cell}"` : cell);

import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { quickUser } from '../support/in-process.ts';
import { publicData } from '../support/public-data.ts';

/** A column of a CSV file, by splitting at commas outside quotes: no code in common with Mastic's reader. */
function cellsOf(text, column) {
  const split = (line) => line.replace(/"[^"]*"/g, '').split(',');
  const [header, ...rows] = text
    .replace(/^\ufeff/, '')
    .split(/\r?\n/)
    .filter(Boolean);
  const at = split(header).indexOf(column);
  return rows.map((row) => split(row)[at]);
}

const total = (cells, scale) =>
  cells.filter((cell) => /\d/.test(cell)).reduce((sum, cell) => sum + Math.round(cell * scale), 0);

describe.skipIf(!publicData.present)('public data (needs MASTIC_PUBLIC_DATA)', () => {
  it('loads the taxi months, and the raw head with its mixed line ends', async () => {
    const user = quickUser();
    const files = ['05', '06', '07'].map((month) => [
      month,
      publicData.path('taxi', `yellow_tripdata_2018-${month}.tlc-layout.csv`),
    ]);
    files.push(['raw', publicData.path('taxi/raw-heads/yellow_tripdata_2018-06.csv')]);
    for (const [month, path] of files)
      await user.drop({ [`landing/trips/month=${month}/trips.csv`]: readFileSync(path) });
    await user.ok('sync');
    const expected = files.map(([month, path]) => {
      const amounts = cellsOf(readFileSync(path, 'utf8'), 'total_amount');
      return [month, amounts.length, total(amounts, 100)];
    });
    expect(expected[0][1]).toBe(10_000);
    expect(
      await user.rows('select month, count(*), sum(round(total_amount * 100)) from trips group by all order by all'),
    ).toEqual(expected);
  });

  it('loads both Scorecard years, with all 1,986 columns', async () => {
    const user = quickUser();
    const expected = [];
    for (const year of ['1998_99', '2018_19']) {
      const text = execFileSync('bzcat', [publicData.path('scorecard', `MERGED${year}_PP.csv.bz2`)], {
        maxBuffer: 2 ** 28,
      });
      await user.drop({ [`landing/scorecard/schoolyear=${year}/merged.csv`]: text });
      const students = cellsOf(String(text), 'UGDS');
      expected.push([year, students.length, total(students, 1)]);
    }
    await user.ok('sync');
    expect(expected.map(([, rows]) => rows)).toEqual([6702, 6806]);
    expect(await user.rows('select schoolyear, count(*), sum(ugds) from scorecard group by all order by all')).toEqual(
      expected,
    );
    expect(await user.column("select opeid from scorecard where unitid = 100654 and schoolyear = '2018_19'")).toEqual([
      '00100200',
    ]);
    expect((await user.json('tables', 'scorecard')).columns).toHaveLength(1986);
  }, 300_000);
});

import { beforeAll, expect, it } from 'vitest';
import { testJobs } from '../testing/jobs.ts';

const { table, run } = testJobs();
let row;
beforeAll(async () => {
  row = await table(`SELECT 3 AS qty, '007' AS code, DATE '2031-05-25' AS day`);
});

it.each([
  ['qty > $a', '2.5', true],
  ['qty = $a', '2.7', false],
  ['qty * $a', '2.5', '7.5'],
  ['qty -$a', '-1', 4],
  ['greatest(qty, $a)', '3.5', '3.5'],
  ['code = $a', '7', false],
  ['code = $a', '007', true],
  ['code || $a', '010', '007010'],
  ['$a', '12', '12'],
  ['day >= $a', '2031-05-25', true],
  ['day >= $a', '2031-05-25 10:00', false],
  ['day - $a', '2031-05-20', 5],
  ['day - $a', '5', '2031-05-20'],
  ['day + interval ($a) day', '2', '2031-05-27T00:00:00'],
  ['qty BETWEEN $a AND $a + 1', '2', true],
  ['code = $a', "x' OR true --", false],
  ["'$a' || $a", "'); DROP", "$a'); DROP"],
])('%s with %s', async (x, a, expected) => {
  const { rows } = await run({ row }, { node: { kind: 'derive', columns: { x } } }, { arguments: { a } });
  expect(rows[0].at(-1)).toEqual(expected);
});

it('fills in a query too', async () => {
  const query = 'select code from t where qty > $least and code like $pattern limit $most';
  const options = { arguments: { least: '2.5', pattern: '0%', most: '1' } };
  expect((await run({ row }, { q: { kind: 'sql', inputs: { t: 'row' }, query } }, options)).rows).toEqual([['007']]);
});

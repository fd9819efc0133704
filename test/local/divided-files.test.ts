import { gzipSync } from 'node:zlib';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { quickUser } from '../support/in-process.ts';

const ROWS = 120;
const FILLER = 'w'.repeat(150);

/** Each row takes two lines, so row `n` starts on line `2n + 2`. */
const csv = (amount = (n) => n) =>
  `id,memo,amount\n${Array.from({ length: ROWS }, (_, n) => `${n},"${FILLER}\n${n},x",${amount(n)}\n`).join('')}`;
const badAt = (...rows) => csv((n) => (rows.includes(n) ? 'many' : n));

const divide = (bytes) => vi.stubEnv('MASTIC_TASK_BYTES', bytes);
const totals = (user) => user.rows('select count(*), count(distinct id), sum(amount) from t');
const filesOf = async (user) => (await user.list('curated/t/')).length;

beforeEach(() => divide('7000'));
afterEach(() => vi.unstubAllEnvs());

it('loads a file in parts, and replaces, restores, widens and forgets it whole', async () => {
  const user = quickUser();
  await user.ingest('t', { 'a.csv': csv() });
  expect([await totals(user), await filesOf(user)]).toEqual([[[ROWS, ROWS, 7140]], 3]);
  const [{ nodes }] = await user.runsOf('load:landing.t');
  expect(nodes).toMatchObject([{ rowsIn: ROWS, rowsOut: ROWS }, { rowsOut: ROWS }]);

  await user.ingest('t', { 'a.csv': csv(() => 1) });
  expect(await totals(user)).toEqual([[ROWS, ROWS, ROWS]]);
  await user.ok('restore', 't', '--run', (await user.runsOf('load:landing.t'))[0].id);
  await user.ingest('t', { 'b.csv': 'id,memo,amount\n500,m,0.5\n' });
  expect(await totals(user)).toEqual([[ROWS + 1, ROWS + 1, 7140.5]]);
  expect(await user.column('select id from t where id < 500')).toEqual([...Array(ROWS).keys()]);

  await user.ok('forget', 'landing/t/a.csv');
  expect(await totals(user)).toEqual([[1, 1, 0.5]]);
});

it('knows a divided file for a copy of one that was read whole', async () => {
  const user = quickUser();
  divide('');
  await user.ingest('t', { 'a.csv': csv() });
  divide('7000');
  await user.ingest('t', { 'b.csv': csv() });
  expect(await user.heldIn('landing.t')).toMatchObject([{ kind: 'duplicate' }]);
});

it("holds a file whole for rejects that are within the limit in each part, and loads it once the file's are", async () => {
  const user = quickUser();
  await user.ingest(
    't',
    { 'a.csv': badAt(50, 100, 110) },
    '--set',
    'types={amount: bigint}',
    '--set',
    'maxRejectedRows=2',
  );
  expect(await user.heldIn('landing.t')).toMatchObject([
    { line: 102, column: 'amount', cause: '"many" is not a bigint, and 2 more rows do not fit' },
  ]);
  expect(await filesOf(user)).toBe(0);

  await user.ingest('t', { 'a.csv': badAt(50, 110) });
  expect(await user.column('select line from rejected.t order by line')).toEqual([102, 222]);
  expect(await user.column('select count(*) from t')).toEqual([ROWS - 2]);
});

it('masks every part, and has the ruleset judge them together', async () => {
  vi.stubEnv('MASTIC_SECRET_PII', 'correct horse battery staple');
  const user = quickUser();
  await user.define(`
rulesets: { r: { rules: 'Rules = [IsUnique "amount"]' } }
tables: { t: { ruleset: r, mask: { action: hash, key: pii, whole: memo } } }`);
  await user.ingest('t', { 'a.csv': csv((n) => n % (ROWS - 1)) });
  expect(await user.heldIn('landing.t')).toMatchObject([{ kind: 'quality' }]);
  await user.ingest('t', { 'a.csv': csv() });
  expect(await user.rows("select count(distinct memo), count_if(memo like '%www%') from t")).toEqual([[ROWS, 0]]);
});

it('refuses what it cannot divide past the limit, with both sizes, and tries it if it is accepted', async () => {
  vi.stubEnv('MASTIC_WORKER_BYTES', '8192');
  const user = quickUser();
  await user.ingest('t', { 'a.csv.gz': gzipSync(csv(), { level: 0 }), 'b.csv': csv(() => 1) });
  expect(await user.heldIn('landing.t')).toMatchObject([
    { kind: 'limit', cause: 'it is 20 kB and cannot be divided, as it is compressed; a task can take 8.2 kB' },
  ]);
  await user.ok('accept', 'landing/t/a.csv.gz');
  expect(await totals(user)).toEqual([[2 * ROWS, ROWS, 7140 + ROWS]]);
});

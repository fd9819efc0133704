import { describe, expect, it } from 'vitest';
import { testJobs } from '../testing/jobs.ts';

const { table, run, attempt, read } = testJobs();
const REJECTED = 'rejected';

// Each of these names is also a variable in the SQL that reads text.
const OTHER_COLUMNS = ['p', 'm', 'n', 'd', 'z', 'number', 'digits', 'item'].map(
  (name) => `{hour: 1, utc: 1} AS ${name}`,
);

/** What becomes of each of these SQL values. */
async function castAll(values, type) {
  const rows = values.map((value, index) => `(${index}, ${value})`);
  const cells = await table(`SELECT *, ${OTHER_COLUMNS} FROM (VALUES ${rows}) v(id, t)`);
  const result = await run({ cells }, { typed: { kind: 'changeSchema', cast: { t: type } } }, { maxRejectedRows: 99 });
  const kept = new Map(result.rows);
  expect(result.nodes[1].rejected).toBe(values.length - kept.size);
  return values.map((_, index) => (kept.has(index) ? kept.get(index) : REJECTED));
}

const texts = (...values) => values.map((value) => `'${value}'`);

describe('a cast keeps a value exactly or rejects its row', () => {
  it.each([
    [
      'int',
      texts('7', '-2147483648', ' 1e3 ', '2.00').concat('NULL'),
      [7, -2147483648, 1000, 2, null],
      texts('5000000000', 'n/a', '', '2.7', '007', '0x1F', '1_000', '1,234'),
    ],
    ['int', ['2147483647'], [2147483647], ['2147483648']],
    ['bigint', ['2.0::DOUBLE'], [2], ['2.7', '1e19', "'nan'"]],
    ['bigint', ['true', 'false'], [1, 0], []],
    ['boolean', ['1', '0'], [true, false], ['2']],
    ['boolean', texts('TRUE', 'false'), [true, false], texts('NO', 'f', '1')],
    ['double', ['9007199254740992'], [9007199254740992], ['9007199254740993']],
    ['double', texts('0.1', '12.50', '1e-7'), [0.1, 12.5, 1e-7], texts('31415926535897932385', '1e999')],
    ['float', ['0.1::DOUBLE'], [0.1], ['0.123456789012']],
    ['decimal(5,2)', ['1.230', '999.990'], ['1.23', '999.99'], ['1.239', '1000']],
    ['decimal(5,2)', texts('1.2', '-1.230'), ['1.20', '-1.23'], texts('1.239', '1000')],
    ['decimal(5,2)', ['0.07::DOUBLE', '-1.15'], ['0.07', '-1.15'], ['1.239', '0.1::DOUBLE + 0.2', "'inf'"]],
    ['double', ['1.15', '0.07'], [1.15, 0.07], []],
    ['decimal(30,20)', ['1234.1::DOUBLE'], ['1234.10000000000000000000'], ['1e-21']],
    ['date', ["TIMESTAMP '2031-05-25 00:00'"], ['2031-05-25'], ["'2031-05-25 10:00'"]],
    [
      'date',
      texts('2031-05-25', '25/05/2031'),
      ['2031-05-25', '2031-05-25'],
      texts('04/05/2031', '2031-02-30', '2031-05-25 10:00'),
    ],
    ['timestamp', texts('2031-05-25T10:00:00+02:00'), ['2031-05-25T08:00:00'], texts('2031-05-25 10:00:00.123456789')],
    ['timestamp_ns', ["DATE '2031-05-25'"], ['2031-05-25T00:00:00'], ["'9999-12-31'"]],
    ['time', texts('9:30 pm'), ['21:30:00'], texts('25:00')],
    ['string', ["'a'::BLOB"], ['a'], ["'\\xFF'"]],
    ['string', ['{a: [1.50]}'], ['{"a":[1.50]}'], []],
    ['array<bigint>', ["['1', NULL]", '[]'], [[1, null], []], ["['1', '2.7']"]],
    ['map<string,bigint>', ['map {1: 2.0}'], [{ 1: 2 }], ['map {1: 2.5}']],
    ['struct<b:string,a:bigint>', ["{a: '1'}", 'NULL'], [{ b: null, a: 1 }, null], ["{a: 'x'}"]],
  ])('to %s: %s', async (type, fitting, expected, lossy) => {
    expect(await castAll([...fitting, ...lossy], type)).toEqual([...expected, ...lossy.map(() => REJECTED)]);
  });
});

describe('values that a cast would lose', () => {
  const files = [`SELECT 1 AS id, '7' AS qty`, `FROM (VALUES (2, '5000000000'), (3, 'n/a')) t(id, qty)`];
  const nodes = { typed: { kind: 'changeSchema', cast: { qty: 'int' } }, ids: { kind: 'select', columns: 'id' } };

  it.each([0, 1])('fail past %i, naming node, file, column and value', async (maxRejectedRows) => {
    const { message } = await attempt({ cells: await table(...files) }, nodes, { maxRejectedRows });
    expect(message).toMatch(
      /^Node typed: in 1.csv, column qty holds "5000000000", which int cannot .* 2 rows .*maxRejectedRows/,
    );
  });

  it('are counted and kept with their rows where that is allowed', async () => {
    const result = await run({ cells: await table(...files) }, nodes, { maxRejectedRows: 2 });
    expect(result.rows).toEqual([[1]]);
    expect(result.nodes[1]).toEqual({ node: 'typed', rowsIn: 3, rowsOut: 1, rejected: 2, skipped: 0 });
    expect(result.rejects.origins).toEqual([['1.csv', 2]]);
    expect((await read([result.rejects.path]))[1]).toEqual({
      file: '1.csv',
      line: null,
      column_name: 'qty',
      cause: 'Node typed: column qty holds "n/a", which int cannot hold exactly',
      record: '{"id":3,"qty":"n/a"}',
      _source_file: '1.csv',
    });
  });

  it('are named inside arrays too', async () => {
    const cells = await table(`SELECT [{qty: '1'}, {qty: 'x'}] AS items`);
    const { message } = await attempt({ cells }, { typed: { kind: 'changeSchema', cast: { 'items.qty': 'bigint' } } });
    expect(message).toContain('column items.qty holds "x"');
  });

  it('always fail in a lookup, which every task reads', async () => {
    const tables = { cells: await table(...files), facts: await table('SELECT 1 AS id') };
    const join = { kind: 'join', left: 'facts', right: 'ids', on: 'id', lookup: 'ids' };
    expect((await attempt(tables, { ...nodes, join }, { maxRejectedRows: 9 })).message).toMatch(
      /a lookup's rows cannot/,
    );
  });
});

import { describe, expect, it } from 'vitest';
import { load } from '../load/testing/table.ts';
import { ident } from '../sql.ts';

const quoted = (cell) => (/[,;]/.test(cell) ? ident(cell) : cell);

/** Loads all the cases as the columns of one file, which is far quicker than a file for each. */
function check(cases, { separator = ',', settings = {} } = {}) {
  const height = Math.max(...cases.map(([cells]) => cells.length));
  const lines = Array.from({ length: height }, (_, row) => [row, ...cases.map(([cells]) => quoted(cells[row] ?? ''))]);
  const text = [['id', ...cases.map((_, at) => `v${at}`)], ...lines].map((line) => line.join(separator)).join('\n');
  let loaded = null;
  it.each(cases.map(([cells, type, values], at) => ({ cells, type, values, at })))(
    '$cells is $type',
    async ({ cells, type, values = cells, at }) => {
      loaded ??= load({ 'a.csv': text }, { header: true, separator, ...settings }).then(async (table) => ({
        table,
        rows: await table.rows(),
      }));
      const { table, rows } = await loaded;
      expect(table.holds).toEqual({});
      expect(table.types[`v${at}`]).toBe(type);
      expect(rows.slice(0, cells.length).map((row) => row[`v${at}`])).toEqual(values);
    },
  );
}

describe('numbers', () => {
  check([
    [['1', '-20', '0', '9223372036854775807'], 'bigint'],
    [['007', '12'], 'string'],
    [['+4915112345678'], 'string'],
    [['0x1F', '1'], 'string'],
    [['1_000', '1'], 'string'],
    [['00.5', '1.5'], 'string'],
    [['.00', '3.30', '1', '-.5', '+1.5', '2.'], 'double', [0, 3.3, 1, -0.5, 1.5, 2]],
    [['1.234'], 'double', [1.234]],
    [['1,234'], 'bigint', ['1234']],
    [['1,234,567.50', '1,23,456'], 'double', [1234567.5, 123456]],
    [['1 234', '5\u00a0678', "9'012", '−3'], 'bigint', ['1234', '5678', '9012', '-3']],
    [[' 12 ', '\t3'], 'bigint', ['12', '3']],
    [['1e3', '-2.5E-3', '1e+300'], 'double', [1000, -0.0025, 1e300]],
    [['1e400'], 'string'],
    [['1e-400'], 'string'],
    [['inf', '-Infinity', '1'], 'double', ['Infinity', '-Infinity', 1]],
    [
      ['0.30000000000000004', '40.750110626220703', '1.000000000000000056e-01'],
      'double',
      [0.1 + 0.2, 40.7501106262207, 0.1],
    ],
    [['31415926535897932384', '31415926535897932385'], 'decimal(38,0)'],
    [['9007199254740993', '0.5'], 'decimal(38,1)', ['9007199254740993.0', '0.5']],
    [['1234567890123456.78', '1e-2'], 'decimal(38,2)', ['1234567890123456.78', '0.01']],
    [['-.5', '-', '.', '-31415926535897932384.25'], 'decimal(38,2)', ['-0.50', null, null, '-31415926535897932384.25']],
    [['9'.repeat(38)], 'decimal(38,0)'],
    [[`0.${'9'.repeat(38)}`], 'decimal(38,38)'],
    [
      ['1.2345678901234567891e5', '1e20'],
      'decimal(38,14)',
      ['123456.78901234567891', `1${'0'.repeat(20)}.${'0'.repeat(14)}`],
    ],
    [['0.12345678901234567890123'], 'decimal(38,23)'],
    [['1'.repeat(39)], 'string'],
    [['192.168.100.200'], 'string'],
    [['1.5', '1,5'], 'string'],
    [['$5', '5%'], 'string'],
  ]);
});

describe('decimal commas', () => {
  check(
    [
      [['12,5', '1.234,50'], 'double', [12.5, 1234.5]],
      [['1.234', '7'], 'bigint', ['1234', '7']],
      [['1,234'], 'double', [1.234]],
      [['1 234,5', '-0,25', '1,5E3'], 'double', [1234.5, -0.25, 1500]],
      [['1.234.567', 'n/a', 'none'], 'bigint', ['1234567', null, null]],
      [['12.345.678.901.234.567,89'], 'decimal(38,2)', ['12345678901234567.89']],
    ],
    { separator: ';' },
  );
});

describe('nulls and booleans', () => {
  check([
    [['1', 'NA', 'n/a', '-', 'NULL', '\\N', '""', '.'], 'bigint', ['1', null, null, null, null, null, null, null]],
    [['1.5', 'NaN', ' - ', '#N/A'], 'double', [1.5, null, null, null]],
    [['1,234.5', '#DIV/0!'], 'double', [1234.5, null]],
    [['2031-05-04', 'N/A'], 'date', ['2031-05-04', null]],
    [['NO', 'NA'], 'string'],
    [['NA', '-'], 'string'],
    [['x', 'NULL', '"NULL"', '""'], 'string', ['x', null, 'NULL', '']],
    [['true', 'FALSE', 'True', 'NA'], 'boolean', [true, false, true, null]],
    [[' true '], 'boolean', [true]],
    [['T', 'F'], 'string'],
    [['yes', 'no'], 'string'],
    [['true', '1'], 'string'],
  ]);
});

describe('nullValues', () => {
  check(
    [
      [['1', 'PrivacySuppressed', '-999', ' -999'], 'bigint', ['1', null, null, null]],
      [['a', 'PrivacySuppressed'], 'string', ['a', null]],
    ],
    { settings: { nullValues: ['PrivacySuppressed', '-999'] } },
  );
});

describe('dates and times', () => {
  const day = (...cells) => [cells, 'date', cells.map(() => '2019-02-06')];
  const moment = (...cells) => [cells, 'timestamp', cells.map(() => '2019-02-06 13:05:00')];
  check([
    day('2019-02-06', '2019/2/6', '2019.02.06', ' 2019-02-06 ', '2019-Feb-06'),
    day('6 Feb 2019', '06-FEB-2019', 'February 6, 2019', 'Wed, Feb 6th 2019', '06FEB2019', 'Feb. 6, 2019'),
    moment('2019-02-06 13:05:00', '2019-02-06T13:05:00Z', '2019-02-06 13:05:00.0', '2019-02-06 13:05:00.000000000'),
    moment(
      '2019-02-06T13:05',
      '2019-02-06 1:05 PM',
      '2019-02-06 01:05:00pm',
      '2019-02-06 13:05:00 UTC',
      '20190206T130500Z',
    ),
    moment(
      '2019-02-06T15:05:00+02:00',
      '2019-02-06 07:35:00 -0530',
      '2019-02-07 00:05:00+11',
      '2019-02-06T15:05+02:00',
    ),
    moment(
      '06/Feb/2019:13:05:00 +0000',
      'Wed, 06 Feb 2019 13:05:00 GMT',
      'Wed Feb  6 13:05:00 2019',
      'Wed Feb 06 14:05:00 +0100 2019',
    ),
    [['2019-02-06 12:00 AM', '2019-02-06 12:00 PM'], 'timestamp', ['2019-02-06 00:00:00', '2019-02-06 12:00:00']],
    [['2019-02-06', '2019-02-06 01:02:03,5'], 'timestamp', ['2019-02-06 00:00:00', '2019-02-06 01:02:03.5']],
    [
      ['1969-02-06T01:02:03.123456789+01:00', '2019-02-06'],
      'timestamp_ns',
      ['1969-02-06 00:02:03.123456789', '2019-02-06 00:00:00'],
    ],
    [['2019-02-06 01:02:03.123456789', '9999-12-31'], 'string'],
    [['0001-01-01', '9999-12-31', '2000-02-29', '2024-02-29'], 'date'],
    [['04/05/2031', '25/05/2031'], 'date', ['2031-05-04', '2031-05-25']],
    [['4/5/2031 1:02 PM', '5/25/2031'], 'timestamp', ['2031-04-05 13:02:00', '2031-05-25 00:00:00']],
    [['1/31/2032 12:00:01 AM', '2/29/2032 12:00:01 PM'], 'timestamp', ['2032-01-31 00:00:01', '2032-02-29 12:00:01']],
    [['24.12.2031', '1.2.2031'], 'date', ['2031-12-24', '2031-02-01']],
    [['25/05/2031', '05/25/2031'], 'string'],
    [['04/05/2031', '06/07/2031'], 'string'],
    [['2019-02-29'], 'string'],
    [['1900-02-29'], 'string'],
    [['0000-01-01'], 'string'],
    [['2019-02-06 13:00 PM'], 'string'],
    [['2019-02-06 10:00:00 EST'], 'string'],
    [['12-03-04'], 'string'],
    [['20190206'], 'bigint'],
    [['09:05:00', '1:05 PM', '23:59:59.5'], 'time', ['09:05:00', '13:05:00', '23:59:59.5']],
    [['12:30'], 'string'],
    [['25:00:00'], 'string'],
  ]);
});

describe('dateFormat dd/MM/yy', () => {
  check(
    [
      [
        ['04/05/31', '04/05/69', '04.05.2031', '2031-05-04'],
        'date',
        ['2031-05-04', '1969-05-04', '2031-05-04', '2031-05-04'],
      ],
      [['04/05/31 13:00'], 'timestamp', ['2031-05-04 13:00:00']],
      [['05/25/2031'], 'string'],
    ],
    { settings: { dateFormat: 'dd/MM/yy' } },
  );
});

describe('dateFormat yyyyMMdd', () => {
  check(
    [
      [['20310504'], 'date', ['2031-05-04']],
      [['20310504', '20319999', '7'], 'bigint'],
    ],
    { settings: { dateFormat: 'yyyyMMdd' } },
  );
});

import { expect, it } from 'vitest';
import { testLake } from './testing/lake.ts';

const lake = testLake();

it.each([
  ["timestamp '2018-06-01 00:15:40'", 'timestamp', '2018-06-01T00:15:40'],
  ["timestamp '2018-06-01 00:15:40.25'", 'timestamp', '2018-06-01T00:15:40.25'],
  ["'1969-12-31 23:59:59.123456789'::timestamp_ns", 'timestamp_ns', '1969-12-31T23:59:59.123456789'],
  ["timestamptz '2018-06-01 10:00:00+02'", 'timestamp_tz', '2018-06-01T08:00:00Z'],
  ["timestamp '0002-03-04 (BC) 05:06:07'", 'timestamp', '-0001-03-04T05:06:07'],
  ["date '0001-01-01'", 'date', '0001-01-01'],
  ["'infinity'::date", 'date', 'infinity'],
  ["time '07:08:09'", 'time', '07:08:09'],
  ['interval 90 minutes', 'interval', '01:30:00'],
  ['-12.50', 'decimal(4,2)', '-12.50'],
  ['(-0.5)::decimal(2,2)', 'decimal(2,2)', '-0.50'],
  ['9007199254740991', 'bigint', 9007199254740991],
  ['-9007199254740993', 'bigint', '-9007199254740993'],
  ['(select sum(range) from range(4))', 'hugeint', 6],
  ['31415926535897932384::uhugeint', 'uhugeint', '31415926535897932384'],
  ['5::bignum', 'bignum', 5],
  ['0.1::float', 'float', 0.1],
  ['0.1::double + 0.2', 'double', 0.30000000000000004],
  ["['nan', 'inf', '-inf', null]::double[]", 'array<double>', ['NaN', 'Infinity', '-Infinity', null]],
  ["'\\x00\\xFF'::blob", 'binary', 'AP8='],
  [`'a,"b"\\' || chr(10) || chr(13) || chr(0) || 'é😀#'`, 'string', 'a,"b"\\\n\r\0é😀#'],
  [`('{"a":' || chr(10) || '1.10}')::json`, 'string', '{"a":\n1.10}'],
  ['true', 'boolean', true],
  ['[[1.5], [], null]', 'array<array<decimal(2,1)>>', [['1.5'], [], null]],
  ['[1, 2]::bigint[2]', 'array<bigint>', [1, 2]],
  ["[{d: [date '2020-01-02']}, null]", 'array<struct<d:array<date>>>', [{ d: ['2020-01-02'] }, null]],
  ["{'__proto__': 1}", 'struct<__proto__:int>', JSON.parse('{"__proto__":1}')],
  ["(1, 'a')", 'struct<:int,:string>', [1, 'a']],
  ['map {1: 9007199254740993, 2: null}', 'map<int,bigint>', { 1: '9007199254740993', 2: null }],
  ["map {'a': map {'b': 1.0}}", 'map<string,map<string,decimal(2,1)>>', { a: { b: '1.0' } }],
])('writes %s', async (expression, type, value) => {
  const { columns, values } = await lake.query(
    `select v from (values (1, ${expression}), (2, null)) t(position, v) order by position`,
  );
  expect(values).toEqual([[value], [null]]);
  expect(columns).toEqual([{ name: 'v', type }]);
});

it('keeps the order of a large result', async () => {
  const { rows, values } = await lake.query('from range(300000) order by 1 desc');
  expect(rows).toBe(300000);
  expect(values.every(([value], index) => value === 299999 - index)).toBe(true);
});

const quoted = (text) => (text === null ? 'NULL' : `'${text.replace(/['\\]/g, '\\$&')}'`);

/** Spark SQL for a table with an `id`. Each column is its type, then its values as Spark expressions. */
function table(columns) {
  const entries = Object.entries(columns);
  const rows = entries[0][1].slice(1).map((_, row) => {
    const cells = entries.map(([, [type, ...values]]) => `CAST(${values[row] ?? 'NULL'} AS ${type})`);
    return `(${row + 1}L, ${cells})`;
  });
  return `SELECT * FROM VALUES ${rows} AS rows(id, ${Object.keys(columns)})`;
}

const texts = (type, ...values) => [type, ...values.map(quoted)];
const list = (type, values) => texts(type, ...values.split('|'), null);

export const ARGUMENTS = { least: '2', word: "it's" };

export const TABLES = {
  t: table({
    n: ['bigint', 7, -7, 0, null, 15, 3000000000, -25, 1],
    m: ['bigint', 2, 3, 0, 1, null, -2, -30, 5],
    x: ['double', 2.7, -2.5, 0, null, 1.005, 1e10, 0.125, -0.00001],
    f: ['float', 1.5, -0.1, 0, 2.25, null, 16777216, 3, 4],
    p: ['decimal(10,2)', 12.35, -0.5, 0, 99999999.99, null, 2.5, -7.77, 0.01],
    s: texts(
      'string',
      'Hello big World',
      ' a,b,,c ',
      '',
      null,
      'straße é😀',
      'a.b.c',
      "o'NEIL 50%_x\\",
      'ΟΔΟΣ İ\u00a0',
    ),
    u: texts('string', 'l', ',', 'x', 'a', '', '.', null, 'Hello'),
    v: texts('string', '7', '-7.9', '', null, 'abc', ' 2 ', '1e2', '01'),
    k: texts('string', 'a', 'a', 'b', null, 'b', 'a', null, ''),
    b: ['boolean', true, false, null, true, false, true, null, false],
    d: list('date', '2024-01-31|2024-02-29|1969-12-31|2021-01-03|2023-12-31|2000-02-28|2024-03-10'),
    ts: texts(
      'timestamp',
      ...['2024-03-31 13:05:09.123456', '2024-02-29 00:00:00', '1969-12-31 23:59:59.5', null],
      ...['2023-11-05 06:30:00', '1999-01-01 12:00:00.12', '2024-03-10 07:00:00', '2024-12-30 01:02:03'],
    ),
    a: [
      'array<bigint>',
      'array(3,1,2)',
      'array()',
      null,
      'array(1,null,1)',
      'array(null)',
      'array(-5)',
      'array(2,2,0)',
    ],
    w: ['array<string>', "array('b','a')", "array('',null,'x')", 'array()', null, 'array(null)'],
    mp: ['map<string,bigint>', "map('a',1,'b',2)", 'map()', null, "map('a',null)"],
    st: ['struct<city:string,zip:bigint>', "struct('Oslo',150)", 'struct(null,-1)', null],
    j: texts(
      'string',
      ...['{"a":"x\\n","b":{"c":[1,2]}}', '{"a":null}', '', null, '{"a":1.50,"b":{"c":[]}}'],
      ...['not json', '{"a":true,"b":7}', '{"a":1e10}'],
    ),
  }),
  o: table({ k: texts('string', 'a', 'a', 'c', null, ''), q: ['bigint', 7, 1, null, 0, -7] }),
  numerals: table({
    v: list(
      'string',
      '1|-1|+1|007|2.7|-2.7|.5|5.|.|-|| 3 |\t4\n|1e3|1E-2|1.5d|2f|1,000|1_000|0x1F|abc|1 2|127|128|40000|2147483648|' +
        '9223372036854775807|9223372036854775808|1.005|-0.125|999.995|NaN|nan|inf|-Infinity|1e999|true|T|yes|N|0|on',
    ),
  }),
  moments: table({
    v: list(
      'string',
      '2024-01-05|2024-1-5|2024-01|2024|2024-02-30|2024-13-01| 2024-01-05 |2024-01-05T10:11:12|2024-01-05 10:11|' +
        '2024-01-05 10|2024-01-05 1:2:3|2024-01-05 10:11:12.1234567|2024-01-05T10:11:12Z|2024-01-05T23:11:12-02:30|' +
        '2024-01-05 10:11:12.5+0100|2024-01-05 10:11:12 UTC|2024-01-05 10:11:12+01|2024-01-05 24:00:00|' +
        '2024-01-05 10:11:60|2024-01-05 junk|2024-01-05x|20240105|01/05/2024|1/5/2024|31/12/2024|2024/01/05|24-01-05|' +
        '05-Jan-2024|05-JAN-2024|March 5, 2024|01/05/2024 12:30 AM|01/05/2024 01:30 pm|2024-01-05 10:11:12|' +
        '2024-01-05 10:11:12.123|2024-01-05 10:11:12.5||today|epoch|infinity',
    ),
  }),
  reals: table({
    x: list(
      'double',
      '0|1|-1.5|2.5|0.001|0.00099|1234567.125|1e7|-12345678.9|1e16|1.5e300|1.25e-7|300.7|3e9|2.675|0.285|NaN|inf|-inf',
    ),
  }),
};

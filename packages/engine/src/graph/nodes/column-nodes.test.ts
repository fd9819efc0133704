import { beforeAll, describe, expect, it } from 'vitest';
import { testJobs } from '../testing/jobs.ts';

const { table, run } = testJobs();
let people;
beforeAll(async () => {
  people = await table(`FROM (VALUES
    (1, 'Ann', '12', {city: 'Oslo', geo: {lat: 59.9::DOUBLE, zip: '0150'}}, [{sku: 'a', qty: '2'}, NULL]),
    (2, NULL, NULL, NULL, NULL)) t(id, first_name, age, address, items)`);
});
const through = (node) => run({ people }, { node });

describe('changeSchema', () => {
  it("renames, casts and drops by the input's names, whatever their case and marks", async () => {
    const { schema, rows, origins } = await through({
      kind: 'changeSchema',
      rename: { 'First Name': 'Given Name', AGE: 'id', id: 'age' },
      cast: { age: 'int' },
      drop: ['address', 'items'],
    });
    expect(schema).toEqual(['age bigint', 'given_name string', 'id bigint']);
    expect(rows).toEqual([
      [1, 'Ann', 12],
      [2, null, null],
    ]);
    expect(origins).toEqual(['0.csv', '0.csv']);
  });

  it('reaches into structs and arrays, and keeps their nulls', async () => {
    const { rows } = await through({
      kind: 'changeSchema',
      rename: { 'address.geo.zip': 'code', 'items.sku': 'part' },
      cast: { 'items.qty': 'bigint' },
      drop: ['address.city', 'first_name', 'age'],
    });
    expect(rows).toEqual([
      [1, { geo: { lat: 59.9, code: '0150' } }, [{ part: 'a', qty: 2 }, null]],
      [2, null, null],
    ]);
  });
});

it('selects columns and nested fields in the order given', async () => {
  const { rows } = await through({ kind: 'select', columns: ['address.geo.zip', 'id', 'address.city', 'items'] });
  expect(JSON.stringify(rows[0])).toBe('[{"geo":{"zip":"0150"},"city":"Oslo"},1,[{"sku":"a","qty":"2"},null]]');
});

it('drops and renames', async () => {
  const { schema } = await run(
    { people },
    {
      fewer: { kind: 'drop', columns: ['items', 'address.geo', 'age'] },
      named: { kind: 'rename', columns: { firstName: 'a"; drop', id: 'constructor' } },
    },
  );
  expect(schema).toEqual(['constructor bigint', 'a_drop string', 'address struct<city:string>']);
});

describe('derive', () => {
  it('lets each column see those before it, and replaces in place', async () => {
    const columns = {
      id: 'id * 10',
      'Next ID': 'id + 1',
      tag: '"First Name" || \'@\' || _source_file || Address.City',
    };
    const { schema, rows } = await run(
      { people },
      { more: { kind: 'derive', columns }, some: { kind: 'drop', columns: ['address', 'items', 'age'] } },
    );
    expect(schema).toEqual(['id bigint', 'first_name string', 'next_id bigint', 'tag string']);
    expect(rows[0]).toEqual([10, 'Ann', 11, 'Ann@0.csvOslo']);
  });

  it.each([
    ['1::tinyint', 'bigint', 1],
    ['18446744073709551615::ubigint', 'decimal(20,0)', '18446744073709551615'],
    ['31415926535897932385::uhugeint', 'decimal(38,0)', '31415926535897932385'],
    ['1e3', 'double', 1000],
    ["timestamptz '2031-05-25 10:00:00+02:00'", 'timestamp', '2031-05-25T08:00:00'],
    ['interval 36 hours', 'string', '36:00:00'],
    ["to_json({a: 'x'})", 'string', '{"a":"x"}'],
    ["{'Big Sum': [1::hugeint]}", 'struct<big_sum:array<bigint>>', { big_sum: [1] }],
    ["(1, 'a')", 'struct<col0:bigint,col1:string>', { col0: 1, col1: 'a' }],
    ['map {1: array_value(2, 3)}', 'map<bigint,array<bigint>>', { 1: [2, 3] }],
    ['list_transform([1, 2], lambda firstName: firstName + id)', 'array<bigint>', [2, 3]],
    ['id = any([1, 5]) -- a comment', 'boolean', true],
  ])('stores %s as %s', async (expression, type, value) => {
    const { schema, rows } = await through({ kind: 'derive', columns: { x: expression } });
    expect([schema.at(-1), rows[0].at(-1)]).toEqual([`x ${type}`, value]);
  });
});

it("fills nulls with values of the columns' own types", async () => {
  const { rows } = await through({ kind: 'fillNulls', values: { first_name: "it's", age: 0, id: '7' } });
  expect(rows.map((row) => row.slice(0, 3))).toEqual([
    [1, 'Ann', '12'],
    [2, "it's", '0'],
  ]);
});

it('flattens structs to any depth, and leaves arrays', async () => {
  const { schema, rows } = await through({ kind: 'flatten' });
  expect(schema.slice(3, 6)).toEqual(['address_city string', 'address_geo_lat double', 'address_geo_zip string']);
  expect(rows[0].slice(3)).toEqual(['Oslo', 59.9, '0150', [{ sku: 'a', qty: '2' }, null]]);
  const shallow = await through({ kind: 'flatten', columns: ['address'], depth: 1 });
  expect(shallow.schema[4]).toBe('address_geo struct<lat:double,zip:string>');
});

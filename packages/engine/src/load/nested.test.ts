import { describe, expect, it } from 'vitest';
import { load, parquetOf } from './testing/table.ts';

const jsonOf = (...values) => values.map((value, at) => `{"id":${at},"v":${value}}\n`).join('');

/** Checks that the files give the same table together as one after the other. */
async function merged(first, second, extension = 'json') {
  const [a, b] = [{ [`a.${extension}`]: first }, { [`b.${extension}`]: second }];
  const together = await load({ ...a, ...b });
  const inTurn = await (await load(a)).add(b);
  expect([inTurn.holds, inTurn.types, await inTurn.rows()]).toEqual([{}, together.types, await together.rows()]);
  return [together.types.v, await together.values()];
}

describe('JSON values', () => {
  it.each([
    [['"12"', '"1.5"'], 'string', ['12', '1.5']],
    [['"true"'], 'string', ['true']],
    [['1.234', '2', '"NA"', '""'], 'double', [1.234, 2, null, null]],
    [
      ['31415926535897932384', '31415926535897932385'],
      'decimal(38,0)',
      ['31415926535897932384', '31415926535897932385'],
    ],
    [['"2031-05-04T01:00:00+01:00"'], 'timestamp', ['2031-05-04 00:00:00']],
    [['1.50', '"a\\u00e9\\n"', '{"a":1}'], 'string', ['1.50', 'aé\n', '{"a":1}']],
    [['NaN', '1e-7'], 'double', ['NaN', 1e-7]],
    [['[[1],[2.5,null],null]', '[]'], 'array<array<double>>', [[[1], [2.5, null], null], []]],
  ])('%j is %s', async (values, type, expected) => {
    const table = await load({ 'a.json': jsonOf(...values) });
    expect([table.types.v, await table.values()]).toEqual([type, expected]);
  });

  it('holds a string among numbers, unless a pin asks for it to be read', async () => {
    const table = await (await load({ 'a.json': jsonOf('{"n":[1]}') })).add({
      'b.json': jsonOf('null', '{"n":["12"]}'),
    });
    expect(table.holds['b.json']).toMatchObject({ line: 2, column: 'v.n', value: '12' });
    expect(await (await load({ 'a.json': jsonOf('"12"') }, { types: { v: 'int' } })).values()).toEqual(['12']);
  });

  it('keeps keys that differ by case apart, in every file alike', async () => {
    expect(await merged(jsonOf('{"Zone":"a","zone":"b"}'), jsonOf('{"Zone":"c"}'))).toEqual([
      'struct<zone_2:string,zone:string>',
      [
        { zone_2: 'a', zone: 'b' },
        { zone_2: 'c', zone: null },
      ],
    ]);
  });
});

describe('structures across files', () => {
  it('merges struct fields and widens them', async () => {
    expect(await merged(jsonOf('{"a":1}', 'null'), jsonOf('{"b":"x","a":2.5}'))).toEqual([
      'struct<a:double,b:string>',
      [{ a: 1, b: null }, null, { a: 2.5, b: 'x' }],
    ]);
  });

  it('lets empty lists and objects yield to full ones', async () => {
    expect(await merged(jsonOf('[]'), jsonOf('[{"a":1}]'))).toEqual(['array<struct<a:bigint>>', [[], [{ a: '1' }]]]);
    expect(await merged(jsonOf('{"a":1}'), jsonOf('{}'))).toEqual(['struct<a:bigint>', [{ a: '1' }, { a: null }]]);
  });

  it('folds a struct into a map, under the keys as written', async () => {
    const [type, values] = await merged(
      jsonOf('{"Key 1":1}'),
      await parquetOf(`SELECT 1 AS id, MAP {'k': 2.5::DOUBLE} AS v`),
    );
    expect([type, values]).toEqual(['map<string,double>', [[{ key: 'Key 1', value: 1 }], [{ key: 'k', value: 2.5 }]]]);
  });

  it('holds a scalar where a struct was, and once accepted keeps both as JSON text', async () => {
    const table = await (await load({ 'a.json': jsonOf('{"A b":[1.50,"x"],"c":[]}') })).add({ 'b.json': jsonOf('5') });
    expect(table.holds['b.json'].value).toBe('5');
    await table.add({ 'b.json': jsonOf('5') }, { accepted: true });
    expect(await table.values()).toEqual(['{"A b":[1.50,"x"],"c":[]}', '5']);
  });

  it('holds a field that a pinned struct lacks', async () => {
    const table = await load(
      { 'a.json': jsonOf('{"a":1}'), 'b.json': jsonOf('{"a":1,"b":2}') },
      { types: { v: 'struct<a:double>' } },
    );
    expect([table.holds['b.json'].column, await table.values()]).toEqual(['v.b', [{ a: 1 }]]);
  });

  it('takes one XML element for a list of one, and its text for its value field', async () => {
    const xmlOf = (inside) => `<rows><row><id>1</id>${inside}</row><row><id>2</id></row></rows>`;
    const expected = [
      'array<struct<unit:string,value:bigint>>',
      [
        [{ unit: null, value: '1' }],
        null,
        [
          { unit: 'kg', value: '2' },
          { unit: null, value: '3' },
        ],
        null,
      ],
    ];
    expect(await merged(xmlOf('<v>1</v>'), xmlOf('<v unit="kg">2</v><v>3</v>'), 'xml')).toEqual(expected);
    const table = await (await load({ 'a.xml': xmlOf('<v>1</v>') })).alter({});
    await table.add({ 'b.xml': xmlOf('<v unit="kg">2</v><v>3</v>') });
    expect([table.types.v, await table.values()]).toEqual(expected);
  });
});

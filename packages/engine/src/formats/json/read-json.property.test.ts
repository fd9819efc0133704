import fc from 'fast-check';
import { expect, it } from 'vitest';
import { HeldError } from '../reader.ts';
import { inChunks, readRecords } from '../records/testing/plain-records.ts';
import { inputFile, openOptions, rowsOf } from '../testing/open-bytes.ts';
import { readJson } from './read-json.ts';

const seeded = (numRuns) => ({ seed: 20_310_102, numRuns });

const key = fc.oneof(fc.constantFrom('a', 'A', 'b', 'c', '7', ''), fc.string({ unit: 'binary', maxLength: 3 }));
const scalar = fc.oneof(
  fc.boolean(),
  fc.integer(),
  fc.double({ noNaN: true, noDefaultInfinity: true }),
  fc.string({ unit: 'binary' }),
);
const { object } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 3 }, scalar, fc.constant(null), fc.array(tie('value'), { maxLength: 3 }), tie('object')),
  object: fc.dictionary(key, tie('value'), { maxKeys: 4 }),
}));
const records = fc.array(
  object.map((record) => ({ id: 1, ...record })),
  { minLength: 1, maxLength: 5 },
);
const layout = fc.constantFrom(
  (rows) => rows.map((row) => JSON.stringify(row)).join('\n'),
  (rows) => rows.map((row) => JSON.stringify(row, null, '\t')).join('\r\n'),
  (rows) => rows.map((row) => JSON.stringify(row)).join(''),
  (rows) => JSON.stringify(rows, null, 2),
  (rows) => JSON.stringify({ Records: rows }),
);

const mapObject = (object, convert) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, convert(value)]));

function parseLeaves(value) {
  if (typeof value === 'string') return JSON.parse(value);
  return Array.isArray(value) ? value.map(parseLeaves) : value && mapObject(value, parseLeaves);
}

/** A struct cannot tell a null field from an absent one. */
const withoutNullFields = (rows) =>
  JSON.parse(
    JSON.stringify(rows, function (_, value) {
      return value === null && !Array.isArray(this) ? undefined : value;
    }),
  );

it('gives back any records, in any layout', async () => {
  const property = fc.asyncProperty(records, layout, async (rows, write) => {
    const opened = await readRecords(write(rows), { key: 'data.json' });
    expect(withoutNullFields(opened.records.map(parseLeaves))).toEqual(withoutNullFields(rows));
  });
  await fc.assert(property, seeded(200));
});

it('gives back any number digit for digit, whether DuckDB reads the file or a copy', async () => {
  const spelled = fc.stringMatching(/^-?(0|[1-9]\d{0,22})(\.0{0,8}\d{1,18})?$/);
  const printed = fc.double({ min: 1e-5, max: 1e15, noNaN: true }).map(String);
  const inPlace = new Set();
  const numbers = fc.oneof(fc.array(spelled, { minLength: 1, maxLength: 1 }), fc.array(printed, { minLength: 50 }));
  const property = fc.asyncProperty(numbers, async (texts) => {
    const opened = await readRecords(texts.map((text) => `{"n":${text}}\n`).join(''), { key: 'data.json' });
    inPlace.add(opened.path === (await opened.file.path()));
    expect(opened.rows.flat()).toEqual(texts);
  });
  await fc.assert(property, seeded(200));
  expect(inPlace).toEqual(new Set([true, false]));
});

it('gives the same rows or the same hold wherever the chunks of a damaged file fall', async () => {
  const outcome = async (bytes, size) => {
    try {
      const opened = await readJson(inChunks(inputFile(bytes), bytes, size), openOptions({ maxBroken: 1 }));
      return { rows: await rowsOf(opened), broken: opened.tally.broken, columns: opened.columns };
    } catch (error) {
      if (error instanceof HeldError) return error.hold;
      throw error;
    }
  };
  const damage = fc.record({
    at: fc.nat(),
    cut: fc.nat(3),
    put: fc.constantFrom('', '"', ',', '\n', '\r', '}', '//', '/**/', '\\', '-'),
  });
  const property = fc.asyncProperty(
    records,
    layout,
    damage,
    fc.integer({ min: 1, max: 9 }),
    async (rows, write, { at, cut, put }, size) => {
      const characters = [...write(rows)];
      characters.splice(at % characters.length, cut, put);
      const bytes = Buffer.from(characters.join(''));
      expect(await outcome(bytes, size)).toEqual(await outcome(bytes, bytes.length));
    },
  );
  await fc.assert(property, seeded(200));
});

import fc from 'fast-check';
import { expect, it } from 'vitest';
import { load, Table } from './testing/table.ts';

const two = (number) => String(number).padStart(2, '0');
const integers = fc.integer({ min: -99_999, max: 99_999 }).map(String);
const fractions = fc.tuple(integers, fc.stringMatching(/^\d{1,4}$/)).map((parts) => parts.join('.'));
const longs = fc.bigInt({ min: 2n ** 53n, max: 10n ** 21n }).map(String);
const doubles = fc.double({ min: 0.001, max: 1e6, noNaN: true }).map((number) => number.toPrecision(17));
const days = fc.record({ day: fc.integer({ min: 1, max: 16 }), month: fc.integer({ min: 1, max: 12 }) });
const isoDates = days.map(({ day, month }) => `2031-${two(month)}-${two(day)}`);
const dayFirst = days.map(({ day, month }) => `${day}/${month}/2031`);
const stamps = fc
  .tuple(isoDates, fc.constantFrom(' 01:02:03', 'T23:00:00-02:00', ' 01:02:03.123456789'))
  .map((parts) => parts.join(''));
const nothing = fc.constantFrom('', 'NA', '-', 'NULL');

/** The cells that one column may mix. */
const KINDS = [
  [integers, fractions],
  [integers, longs, fractions, doubles],
  [integers, fc.constantFrom('007', '+49')],
  [isoDates, stamps],
  [dayFirst],
  [fc.constantFrom('true', 'FALSE'), fc.constantFrom('yes')],
  [fractions, isoDates, fc.constantFrom('abc')],
];

const tables = fc
  .array(fc.constantFrom(...KINDS), { minLength: 4, maxLength: 6 })
  .chain((kinds) =>
    fc.array(fc.tuple(...kinds.map((kind) => fc.oneof(nothing, ...kind))), { minLength: 2, maxLength: 6 }),
  );

const csv = (rows) =>
  [['id', ...rows[0].slice(1).map((_, at) => `v${at}`)], ...rows].map((row) => `${row.join()}\n`).join('');
const byId = async (table) => (await table.rows()).sort((a, b) => a.id - b.id);

it('gives the same types and values for any split and order of files, once held ones are accepted', async () => {
  const turns = fc.array(fc.nat(2), { minLength: 6, maxLength: 6 });
  const property = fc.asyncProperty(tables, turns, async (cells, turnOfRow) => {
    const rows = cells.map((row, id) => [id, ...row]);
    const whole = await load({ 'all.csv': csv(rows) });
    const split = new Table();
    for (const turn of [0, 1, 2]) {
      const part = rows.filter((_, id) => turnOfRow[id] === turn);
      const file = part.length > 0 && { [`${turn}.csv`]: csv(part) };
      if (file) await split.add(file);
      if (split.holds[`${turn}.csv`]) await split.add(file, { accepted: true });
    }
    expect([split.holds, split.types, await byId(split)]).toEqual([{}, whole.types, await byId(whole)]);
  });
  await fc.assert(property, { seed: 20310504, numRuns: 12, endOnFailure: true });
});

it('gives back every double however it is spelled', async () => {
  const spellings = [String, (number) => number.toExponential(), (number) => number.toExponential(16).toUpperCase()];
  const numbers = fc.sample(fc.double({ noNaN: true, noDefaultInfinity: true }), { seed: 1, numRuns: 2000 });
  // JavaScript rounds a tie at the 17th digit away from zero, unlike C, which spells a number that needs a decimal.
  const isTie = (number) => /50{12}e/.test(number.toExponential(29));
  const fractional = numbers.filter(
    (number) => !isTie(number) && (Math.abs(number) < 2 ** 53 || Math.abs(number) >= 1e21),
  );
  const table = await load({
    'a.csv': csv(fractional.map((number, id) => [id, ...spellings.map((spell) => spell(number))])),
  });
  const expected = fractional.map((number) => spellings.map(() => number || 0));
  expect((await table.rows()).map(({ v0, v1, v2 }) => [v0, v1, v2])).toEqual(expected);
});

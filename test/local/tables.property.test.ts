import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { quickUser } from '../support/in-process.ts';

const nullable = (values) => fc.option(values, { freq: 6 });
const day = fc
  .date({ min: new Date('1990-01-01'), max: new Date('2040-01-01'), noInvalidDate: true })
  .map((date) => date.toISOString().slice(0, 10));
const words = fc.constantFrom('plain', 'a, b; c', 'say "hi"', 'two\nlines', 'tab\there', 'Ünï 日本', "it's", 'x|y');

/** In `code`, numbers come beside text, so a file with text is held if a file of numbers came first. */
const row = fc.record({
  qty: nullable(fc.integer({ min: -1e9, max: 1e9 })),
  price: nullable(fc.integer({ min: 0, max: 99_999 }).map((cents) => cents / 100)),
  day: nullable(day),
  note: nullable(words),
  code: nullable(fc.oneof({ weight: 8, arbitrary: fc.nat(999).map(String) }, fc.constantFrom('007', 'x7'))),
});
const COLUMNS = ['id', 'qty', 'price', 'day', 'note', 'code'];

const dialect = fc.record({
  separator: fc.constantFrom(',', ';', '\t', '|', 'json'),
  lineEnd: fc.constantFrom('\n', '\r\n'),
  order: fc.shuffledSubarray(COLUMNS, { minLength: COLUMNS.length }),
  bom: fc.boolean(),
  gzip: fc.boolean(),
  syncAfter: fc.boolean(),
});

function write(rows, { separator, lineEnd, order, bom, gzip }) {
  const cell = (name, value) => {
    if (value === null) return '';
    if (name === 'price' && separator === ';') return String(value).replace('.', ',');
    return name === 'note' ? `"${value.replaceAll('"', '""')}"` : String(value);
  };
  const lines =
    separator === 'json'
      ? rows.map((values) => JSON.stringify(values, order))
      : [order.join(separator), ...rows.map((values) => order.map((name) => cell(name, values[name])).join(separator))];
  const text = (bom ? '\ufeff' : '') + lines.join(lineEnd) + lineEnd;
  return [`${separator === 'json' ? 'jsonl' : 'csv'}${gzip ? '.gz' : ''}`, gzip ? gzipSync(text) : text];
}

it('gives any table back with the same values, however it is written and split, once held files are accepted', async () => {
  const files = fc.array(fc.tuple(fc.array(row, { minLength: 1, maxLength: 5 }), dialect), {
    minLength: 1,
    maxLength: 4,
  });
  const property = fc.asyncProperty(files, async (parts) => {
    const user = quickUser();
    const all = [];
    for (const [n, [rows, spelling]] of parts.entries()) {
      const numbered = rows.map((values, at) => ({ id: all.length + at, ...values }));
      all.push(...numbered);
      const [extension, content] = write(numbered, spelling);
      await user.drop({ [`landing/t/${n}.${extension}`]: content });
      if (spelling.syncAfter) await user.run('sync');
    }
    await user.run('sync');
    for (let held = await user.json('held'); held.length > 0; held = await user.json('held'))
      await user.ok('accept', held[0].file);

    for (const table of ['t', 'landing.t']) {
      expect(
        await user.json('query', `select id, qty, price, day, note, code::varchar as code from ${table} order by id`),
      ).toEqual(all.map((values) => ({ ...values })));
    }
  });
  await fc.assert(property, { seed: 4, numRuns: Number(process.env.MASTIC_PROPERTY_RUNS ?? 25), endOnFailure: true });
}, 900_000);

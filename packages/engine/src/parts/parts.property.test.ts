import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readInParts, readWhole } from './testing/read-both-ways.ts';

const numRuns = Number(process.env.MASTIC_PROPERTY_RUNS ?? 6);
const timeout = 60_000 + 5000 * numRuns;

const listOf = (item) => fc.array(item, { minLength: 20, maxLength: 60 });
const mostly = (usual, ...rare) =>
  fc.oneof({ arbitrary: usual, weight: 30 }, { arbitrary: fc.constantFrom(...rare), weight: 2 });
const settings = fc.record({ maxRejectedRows: fc.constantFrom(0, 2, 100, 100) });

async function expectSameOutcome(text, options, parts) {
  const { outcome } = await readInParts(text, options, Math.ceil(text.length / parts));
  expect(outcome).toEqual(await readWhole(text, options));
}

const memo = fc.constantFrom('plain', '"a;b"', '"one\n7;two;3\r\nthree"', '"say ""\n""hi"', '5" nail', 'é', '\uFEFFx');
const amount = mostly(fc.constantFrom('1.234', '7', ''), '2,5', '007', 'NA', '04/05/2031');
const row = mostly(
  fc.tuple(fc.nat(99), memo, amount).map(([id, text, value]) => `${id};${text};${value};${'w'.repeat(300)}`),
  '',
  'id;memo;amount;filler',
  '# a remark',
  '1;short',
  '1;"x"y;2;3',
);
const csv = fc.record({
  top: fc.constantFrom('', '\uFEFF', 'A title\n\n'),
  rows: listOf(row),
  lineEnd: fc.constantFrom('\n', '\r\n', '\r'),
  end: fc.constantFrom('', '\n', '\nTotal;;9;\n', '\n1;"open\n2;b;3;4\n5;c;6;7\n'),
});

it('reads CSV in parts as it does whole', { timeout }, async () => {
  const property = fc.asyncProperty(csv, settings, fc.integer({ min: 3, max: 7 }), (file, settings, parts) => {
    // With both too many broken records and an open quote, either may be the fault that is named.
    fc.pre(settings.maxRejectedRows !== 2 || !file.end.includes('"'));
    const text = file.top + ['id;memo;amount;filler', ...file.rows].join(file.lineEnd) + file.end;
    return expectSameOutcome(text, { key: 'a.csv', settings }, parts);
  });
  await fc.assert(property, { numRuns, endOnFailure: true });
});

const value = mostly(
  fc.constantFrom('1', '2.50', 'null'),
  '"007"',
  '{"x":1}',
  '{"y":"/* \\n}"}',
  '{"1":2}',
  '[1]',
  '[]',
  '{"x":1,"x":2}',
);
const nested = fc.constantFrom('{"x":1}', '{"y":[{"z":"2031-05-04"}],"x":2}', '{}', 'null');
const line = mostly(
  fc
    .tuple(value, nested, fc.constantFrom('', '', ',"Late":true', ',"a":3'))
    .map(([a, b, more]) => `{"a":${a},"b":${b}${more}}`),
  '',
  '{"a":',
  '[1,2]',
  '{"a":1}{"c":2}',
  'oops',
);

it('reads JSON Lines in parts as it does whole', { timeout }, async () => {
  const lineEnd = fc.constantFrom('\n', '\r\n');
  const property = fc.asyncProperty(listOf(line), lineEnd, settings, async (lines, lineEnd, settings) => {
    await expectSameOutcome(['{"a":0}', ...lines].join(lineEnd), { key: 'a.jsonl', settings }, 3);
  });
  await fc.assert(property, { numRuns, endOnFailure: true });
});

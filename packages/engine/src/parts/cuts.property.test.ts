import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Fingerprint } from '../formats/content/fingerprint.ts';
import { countLineBreaks } from '../formats/content/lines.ts';
import { parseRecords } from '../formats/delimited/records.ts';
import { checksumOf, joinedFingerprint } from './checksums.ts';
import { chainParts, evenRanges } from './cuts.ts';
import { delimitedLines } from './line-rules.ts';
import { traceRange } from './trace-range.ts';

const dialects = fc.record({
  separator: fc.constantFrom(',', ' ', '||', ''),
  quote: fc.constantFrom('"', '"', ''),
  escape: fc.constantFrom('"', '\\'),
  padding: fc.constantFrom('none', 'around'),
});
const noise = fc.string({
  unit: fc.constantFrom('"', '"', ',', '||', ' ', '\\', '\n', '\n', '\r', '\r\n', 'a', 'N'),
  minLength: 1,
  maxLength: 80,
  size: 'max',
});

it('cuts any text at the first record of each range, as one pass from the top finds them', async () => {
  const property = fc.asyncProperty(noise, dialects, fc.integer({ min: 1, max: 30 }), async (text, dialect, bytes) => {
    const file = {
      size: text.length,
      settings: {},
      read: async ({ start, end }) => Buffer.from(text.slice(start, end)),
    };
    const ranges = evenRanges({ start: 0, end: text.length }, bytes);
    const reports = await Promise.all(
      ranges.map((range, n) => traceRange(file, n === 0 ? { ...range, line: 1 } : range, delimitedLines(dialect))),
    );
    const parts = chainParts({ start: 0, end: text.length, line: 1 }, reports, Infinity);

    const records = Array.from(parseRecords(text, 0, dialect, true), ({ start }) => start);
    const firsts = ranges.flatMap(({ start, end }) => records.find((at) => at >= start && at < end) ?? []);
    expect(parts.map(({ start, line }) => [start, line])).toEqual(
      firsts.map((start) => [start, 1 + countLineBreaks(text.slice(0, start))]),
    );
  });
  await fc.assert(property, { numRuns: 2000 });
});

it('gives the fingerprint of a file from those of its parts', async () => {
  const chunk = fc.tuple(fc.nat(50_000), fc.string({ minLength: 1 })).map(([size, fill]) => Buffer.alloc(size, fill));
  const property = fc.asyncProperty(fc.array(chunk, { maxLength: 5 }), async (parts) => {
    const whole = new Fingerprint();
    whole.add(Buffer.concat(parts));
    const checksums = await Promise.all(parts.map((part) => checksumOf([part])));
    expect(await joinedFingerprint(checksums, [...parts, Buffer.from('a footer')])).toBe(whole.digest());
  });
  await fc.assert(property);
});

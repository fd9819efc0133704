/** What the records of a tidy file look like. DuckDB reads such records rightly, so they are only counted. */
export interface TidyShape {
  separator: number;
  fields: number;
  /** How many of the last fields must be empty. */
  spare: number;
  crlf: boolean;
  /** Whether `"` quotes, and is doubled inside quotes. If not, a record with one is untidy. */
  quotes: boolean;
  /** A record that starts with this byte may be a comment. */
  comment: number;
  /** A record with these bytes, less its line end, repeats the header. */
  header: Buffer;
}

export interface TidyRun {
  end: number;
  rows: number;
  /** Inside quotes. */
  lineBreaks: number;
  longest: number;
  /** The next record is not untidy, but runs past the block. */
  cutShort: boolean;
}

const LF = 0x0a;
const CR = 0x0d;
const QUOTE = 0x22;
const EACH_BYTE = 0x01010101;
const LOW_BITS = 0x7f7f7f7f;
const HIGH_BITS = 0x80808080 | 0;

/**
 * Counts the tidy records from `start` on, up to `maxRows`. Every byte of a large file goes through this loop, so it
 * is one function, keeps its state in locals and passes over plain text four bytes at a time.
 */
export function tidyRun(block: Buffer, start: number, shape: TidyShape, maxRows: number): TidyRun {
  const { separator, fields, crlf, quotes } = shape;
  const run: TidyRun = { end: start, rows: 0, lineBreaks: 0, longest: 0, cutShort: false };
  const words = new DataView(block.buffer, block.byteOffset, block.length);
  const separators = Math.imul(separator, EACH_BYTE);
  const length = block.length;
  let at = start;
  let found = 1;
  let lineBreaks = 0;
  while (run.rows < maxRows) {
    for (; at + 4 <= length; at += 4) {
      const word = words.getInt32(at, true);
      // After these XORs a quote is 0, and CR and LF, but not a tab, are under 5.
      const quote = word ^ 0x22222222;
      const control = word ^ 0x0e0e0e0e;
      if ((((quote - EACH_BYTE) & ~quote) | ((control - 0x05050505) & ~control)) & HIGH_BITS) break;
      const other = word ^ separators;
      const matches = ~(((other & LOW_BITS) + LOW_BITS) | other) & HIGH_BITS;
      found += Math.imul(matches >>> 7, EACH_BYTE) >>> 24;
    }
    let byte = 0;
    for (; at < length; at++) {
      byte = block[at] as number;
      if (byte === separator) found++;
      else if (byte === LF || byte === QUOTE || byte === CR) break;
    }
    if (at >= length) break;

    if (byte === QUOTE) {
      if (!quotes || (at > run.end && block[at - 1] !== separator)) return run;
      for (at++; at < length - 1; at++) {
        byte = block[at] as number;
        if (byte > QUOTE) continue;
        if (byte === QUOTE && block[++at] !== QUOTE) break;
        if (byte === LF || (byte === CR && block[at + 1] !== LF)) lineBreaks++;
      }
      if (at >= length - 1) break;
      byte = block[at] as number;
      if (byte !== separator && byte !== LF && byte !== CR) return run;
      continue;
    }

    if (byte === CR && at + 1 === length) break;
    if (crlf ? byte !== CR || block[at + 1] !== LF : byte !== LF) return run;
    if (found !== fields || !isPlainRow(block, run.end, at, shape)) return run;
    at += crlf ? 2 : 1;
    if (at - run.end > run.longest) run.longest = at - run.end;
    run.end = at;
    run.rows++;
    run.lineBreaks = lineBreaks;
    found = 1;
  }
  run.cutShort = run.rows < maxRows;
  return run;
}

/** False for what may be a blank row, a comment or the header again, and for a value in a spare field. */
function isPlainRow(block: Buffer, start: number, end: number, shape: TidyShape): boolean {
  if (end - start < shape.fields || block[start] === shape.comment) return false;
  for (let at = end - shape.spare; at < end; at++) if (block[at] !== shape.separator) return false;
  const { header } = shape;
  return end - start !== header.length || block[start] !== header[0] || header.compare(block, start, end) !== 0;
}

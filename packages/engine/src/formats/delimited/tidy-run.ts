import type { TidyShape } from './tidy-shape.ts';
import type { UsualRows } from './usual-rows.ts';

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
const UNTIDY = -1;

/** Counts a block's tidy records. Every byte of a large file passes through here, so nothing is allocated for one. */
export class TidyScanner {
  private readonly words: Int32Array;
  private readonly offset: number;
  // The next of each of these bytes, or the block's length. Each stretch of the block is searched once.
  private nextLf = -1;
  private nextCr = -1;
  private nextQuote = -1;
  private lineBreaks = 0;

  constructor(
    private readonly block: Buffer,
    private readonly shape: TidyShape,
    private readonly usual?: UsualRows,
  ) {
    this.words = new Int32Array(block.buffer, 0, block.buffer.byteLength >> 2);
    this.offset = block.byteOffset;
  }

  /** The tidy records from `start` on, up to `maxRows` of them. */
  run(start: number, maxRows: number): TidyRun {
    const { block, shape, usual } = this;
    const run: TidyRun = { end: start, rows: 0, lineBreaks: 0, longest: 0, cutShort: false };
    while (run.rows < maxRows) {
      const from = run.end;
      this.lineBreaks = 0;
      const usualEnd = usual?.endOf(block, from);
      const end = usualEnd ?? this.endOf(from);
      if (end === UNTIDY) break;
      const next = end + (block[end] === CR ? 2 : 1);
      run.cutShort = next > block.length;
      if (run.cutShort || next - end !== (shape.crlf ? 2 : 1) || block[next - 1] !== LF) break;
      if (!this.isPlainRow(from, end)) break;
      if (usual && usualEnd === undefined) usual.allMatched = false;
      run.longest = Math.max(run.longest, next - from);
      run.lineBreaks += this.lineBreaks;
      run.end = next;
      run.rows++;
    }
    return run;
  }

  private endOf(start: number): number {
    if (this.nextLf < start) this.nextLf = this.find(LF, start);
    if (this.nextCr < start) this.nextCr = this.find(CR, start);
    if (this.nextQuote < start) this.nextQuote = this.find(QUOTE, start);
    const lineEnd = Math.min(this.nextLf, this.nextCr);
    return this.nextQuote < lineEnd ? this.endByBytes(start) : this.endByWords(start, lineEnd);
  }

  private find(byte: number, from: number): number {
    const at = this.block.indexOf(byte, from);
    return at < 0 ? this.block.length : at;
  }

  private endByWords(start: number, end: number): number {
    if (end === this.block.length) return end;
    const { words, offset, shape } = this;
    // The buffer's last bytes may not fill a word.
    if ((offset + end) >> 2 >= words.length) return this.endByBytes(start);
    return countByte(words, offset + start, offset + end, shape.separator) + 1 === shape.fields ? end : UNTIDY;
  }

  /** Where the record's line end is, which is the end of the block if it has none yet. */
  private endByBytes(start: number): number {
    const { block } = this;
    const { separator, quotes, fields } = this.shape;
    let found = 1;
    for (let at = start; at < block.length; at++) {
      const byte = block[at];
      if (byte === separator) found++;
      else if (byte === LF || byte === CR) return found === fields ? at : UNTIDY;
      else if (byte === QUOTE) {
        if (!quotes || (at > start && block[at - 1] !== separator)) return UNTIDY;
        at = this.closingQuote(at);
        const after = at + 1 < block.length ? block[at + 1] : LF;
        if (after !== separator && after !== LF && after !== CR) return UNTIDY;
      }
    }
    return block.length;
  }

  private closingQuote(open: number): number {
    const { block } = this;
    for (let at = open + 1; at < block.length - 1; at++) {
      const byte = block[at];
      if (byte === QUOTE && block[++at] !== QUOTE) return at - 1;
      if (byte === LF || (byte === CR && block[at + 1] !== LF)) this.lineBreaks++;
    }
    return block.length;
  }

  /** False for what may be a blank row, a comment or the header again, and for a value in a spare field. */
  private isPlainRow(start: number, end: number): boolean {
    const { block } = this;
    const { fields, spare, separator, comment, header } = this.shape;
    if (end - start < fields || block[start] === comment) return false;
    for (let at = end - spare; at < end; at++) if (block[at] !== separator) return false;
    return end - start !== header.length || block[start] !== header[0] || header.compare(block, start, end) !== 0;
  }
}

/**
 * Counts four bytes at a time, in little-endian words. The masks are written out and nothing is called, because a
 * bundle turns constants into variables, which nearly doubles the time.
 */
function countByte(words: Int32Array, start: number, end: number, byte: number): number {
  const wanted = Math.imul(byte, 0x01010101);
  const last = end >> 2;
  let mask = 0x01010101 << (8 * (start & 3));
  let count = 0;
  for (let at = start >> 2; at <= last; at++) {
    if (at === last) mask &= ~(-1 << (8 * (end & 3)));
    const difference = (words[at] as number) ^ wanted;
    // 1 in each byte that is equal. The multiplication adds up the four in the top byte.
    const equal = (~(((difference & 0x7f7f7f7f) + 0x7f7f7f7f) | difference) >>> 7) & mask;
    count = (count + (Math.imul(equal, 0x01010101) >>> 24)) | 0;
    mask = 0x01010101;
  }
  return count;
}

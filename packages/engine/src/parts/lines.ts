import type { InputFile } from '#core/ports/engine.ts';
import type { ByteRange } from '#core/ports/objects.ts';
import { readRanges } from '../formats/content/chunks.ts';
import { isUtf8Encoding } from '../formats/content/utf8.ts';
import { encode } from '../formats/delimited/records.ts';
import { LIMITS } from '../formats/limits.ts';
import { fetchRange } from './fetch.ts';

/** Whole lines as Latin-1, one character for each byte of the file. */
export interface Lines {
  text: string;
  offset: number;
}

/** No encoding takes more than twice the bytes of UTF-8, so a longer line is past the limit of a record. */
export const LONGEST_LINE = 2 * LIMITS.recordBytes;

export class EndlessLine extends Error {}

/** A carriage return at the end of the text does not count, as a line feed may follow it. */
const LINE_END = /\n|\r(?=[^\n])/g;

export function endOfLine(text: string, from: number): number | undefined {
  LINE_END.lastIndex = from;
  return LINE_END.test(text) ? LINE_END.lastIndex : undefined;
}

const endOfLastLine = (text: string): number => {
  const afterFeed = text.lastIndexOf('\n') + 1;
  return afterFeed + text.slice(afterFeed, -1).lastIndexOf('\r') + 1;
};

/** The lines that start in a range. Unless it is known to begin with one, the byte before it tells. */
export async function* linesIn(file: InputFile, range: ByteRange, beginsLine: boolean): AsyncIterable<Lines> {
  let offset = beginsLine ? range.start : range.start - 1;
  let text = '';
  let begun = beginsLine;
  for await (const chunk of fetchOnwards(file, { start: offset, end: range.end })) {
    text += chunk.toString('latin1');
    if (!begun) {
      const first = endOfLine(text, 0);
      const passed = first ?? text.length - 1;
      [text, offset, begun] = [text.slice(passed), offset + passed, first !== undefined];
    }
    if (offset >= range.end) return;
    if (!begun) continue;
    const last = endOfLine(text, range.end - 1 - offset);
    const whole = last ?? endOfLastLine(text);
    if (whole > 0) yield { text: text.slice(0, whole), offset };
    if (last !== undefined) return;
    [text, offset] = [text.slice(whole), offset + whole];
    if (text.length > LONGEST_LINE) throw new EndlessLine();
  }
  if (begun && text) yield { text, offset };
}

/** A range, and then as much more as the caller asks for, in growing steps. */
async function* fetchOnwards(file: InputFile, range: ByteRange): AsyncIterable<Buffer> {
  yield* fetchRange(file, range);
  for (let start = range.end, step = 4096; start < file.size; start += step, step *= 2) {
    yield* fetchRange(file, { start, end: Math.min(start + step, file.size) });
  }
}

/** Turns a line into what the readers parse: its UTF-8, one character for each byte. */
export function transcoder(encoding: string | undefined): (line: string) => string {
  if (isUtf8Encoding(encoding)) return (line) => line;
  const decoder = new TextDecoder(encoding);
  return (line) => encode(decoder.decode(Buffer.from(line, 'latin1')));
}

/** Where a line begins, counting from 1. The first begins after any byte-order mark. */
export async function offsetOfLine(file: InputFile, line: number): Promise<number> {
  if (line === 1) {
    const start = Buffer.from(await file.read({ start: 0, end: 3 })).toString();
    return start === '\uFEFF' && isUtf8Encoding(file.settings.encoding) ? 3 : 0;
  }
  let [text, offset, reached] = ['', 0, 1];
  for await (const chunk of readRanges(file, 64 * 1024)) {
    text += chunk.toString('latin1');
    for (let end = endOfLine(text, 0); end !== undefined; end = endOfLine(text, 0)) {
      [text, offset] = [text.slice(end), offset + end];
      if (++reached === line) return offset;
    }
  }
  return file.size;
}

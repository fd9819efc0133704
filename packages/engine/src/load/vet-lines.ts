import { createReadStream } from 'node:fs';
import { has, type Profile } from '#core/schema/profile.ts';
import type { ColumnType } from '#core/schema/types.ts';
import type { OpenedFile } from '../formats/reader.ts';
import { sqlType } from '../sql.ts';
import { overridesUsual, usualSpellings } from '../values/usual-spellings.ts';
import type { Input } from './open-input.ts';

/*
 * The fast way to check a tidy CSV. A guard in SQL makes DuckDB read text and match each cell apart, which doubles its
 * time. Here one compiled pattern matches whole lines, while DuckDB reads the same file with its own lax casts.
 */

export interface Vetting {
  pattern: string;
  /** What DuckDB may then read the column as. */
  type: string | undefined;
}

const MAX_COLUMNS = 100;
const BLOCK_BYTES = 512 * 1024;
const LINE_FEED = 0x0a;

/** The separator must be one that no number or date has in it. */
export const canVet = ({ opened, cells }: Input): boolean =>
  /^[,;|\t]$/.test(opened.scan.lines?.separator ?? '') &&
  opened.columns.length <= MAX_COLUMNS &&
  !cells.nullValues &&
  !overridesUsual(cells.dateFormat);

const NEEDS_GUARD = [
  'text',
  'code',
  'missing',
  'untidy',
  'comma',
  'loneDot',
  'long',
  'huge',
  'precise',
  'lengthy',
] as const;

/** For a column whose sample had the usual spellings alone. */
export function vettingOf(sample: Profile, bound: Profile, type: ColumnType | undefined): Vetting | undefined {
  const pattern = has(sample, ...NEEDS_GUARD) || has(bound, 'lengthy') ? undefined : usualSpellings(bound);
  const isCast = type && ['bigint', 'double', 'boolean', 'date', 'timestamp'].includes(type.kind);
  return pattern === undefined ? undefined : { pattern, type: isCast ? sqlType(type) : undefined };
}

/** Whether every cell of the vetted columns is null or matches its pattern. */
export async function vetLines({ path, scan }: OpenedFile, columns: (Vetting | undefined)[]): Promise<boolean> {
  const { separator = ',', header = false } = scan.lines ?? {};
  const anything = `[^"${separator}\\r\\n]*|"[^"]*(?:""[^"]*)*"`;
  const cells = columns.map((column) => (column ? `${column.pattern}||"(?:${column.pattern})"|NULL|\\\\N` : anything));
  const line = new RegExp(`(?:${cells.map((cell) => `(?:${cell})`).join(`[${separator}]`)})?\\r?\\n`, 'y');
  let isHeader = header;
  for await (const text of wholeLines(path)) {
    line.lastIndex = isHeader ? text.indexOf('\n') + 1 : 0;
    isHeader = false;
    while (line.lastIndex < text.length) if (!line.test(text)) return false;
  }
  return true;
}

/** The file in blocks that end with a line feed, one byte to a character. */
async function* wholeLines(path: string): AsyncGenerator<string> {
  let rest: Buffer = Buffer.alloc(0);
  for await (const block of createReadStream(path, { highWaterMark: BLOCK_BYTES }) as AsyncIterable<Buffer>) {
    const [first, last] = [block.indexOf(LINE_FEED) + 1, block.lastIndexOf(LINE_FEED) + 1];
    if (first > 0) {
      yield rest.toString('latin1') + block.toString('latin1', 0, first);
      yield block.toString('latin1', first, last);
    }
    rest = first > 0 ? block.subarray(last) : Buffer.concat([rest, block]);
  }
  if (rest.length > 0) yield `${rest.toString('latin1')}\n`;
}

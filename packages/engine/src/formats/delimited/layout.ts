import type { ReadSettings } from '#core/settings/read-settings.ts';
import { tooManyColumns } from '../content/holds.ts';
import { LIMITS } from '../limits.ts';
import { HeldError } from '../reader.ts';
import { quoteFault } from './faults.ts';
import { decideFirstRow, rowsUnder } from './find-header.ts';
import { countTitles } from './find-titles.ts';
import type { Head } from './head.ts';
import { type Dialect, decode, encode } from './records.ts';
import { mode, type Row } from './rows.ts';

/** Where a file's table is and what its records look like. */
export interface Layout {
  dialect: Dialect;
  /** Empty for each column if there is no header. */
  names: string[];
  /** How many fields a record has: more than `names` if it ends with separators. */
  fields: number;
  header?: { row: Row; text: string; evident: boolean };
  /** The offset and the line at which the rows begin. */
  start: number;
  line: number;
  lineEnd: '\n' | '\r\n';
  /** What starts a comment among the rows, if anything. Unless it is `certain`, a row may start so too. */
  comment: { mark: string; certain: boolean };
  /** The first rows of data. */
  rows: Row[];
  /** The line above the first of the table. */
  linesAbove: number;
}

/** Gives `undefined` if there is no table. */
export function findLayout({ dialect, rows: all, text }: Head, settings: ReadSettings): Layout | undefined {
  const wide = all.find((row) => row.width > LIMITS.columns);
  if (wide) throw tooManyColumns(wide.line);
  const mark = settings.comment === 'none' ? '' : encode(settings.comment ?? '#');
  const certain = settings.comment !== undefined && mark !== '';
  const rows = certain ? all.filter((row) => !row.startsWith(mark)) : all;
  const top =
    settings.skipLines === undefined ? countTitles(rows, dialect, mark) : rows.findIndex((row) => row.filled > 0);
  const first = rows[top];
  if (!first) return undefined;

  const under = rowsUnder(rows, top);
  const kind = decideFirstRow(first, under, settings);
  const { record } = first;
  if (record.fault) throw new HeldError(quoteFault(record.fault, first.line, text.slice(record.start, record.end)));
  const headed = kind !== 'data';
  const body = rows.slice(headed ? top + 1 : top).filter((row) => row.filled > 0);
  const width = countColumns(first, body, headed, settings.columns);
  const fields = mode(body.filter((row) => row.width >= width && row.usedWidth <= width).map((row) => row.width));
  const written = text.slice(record.start, record.end - record.lineEnd.length);
  return {
    dialect,
    names: Array.from({ length: width }, (_, at) => (headed ? decode(record.cells[at] ?? '') : '')),
    fields: fields || width,
    ...(headed && { header: { row: first, text: written, evident: kind === 'evident' } }),
    start: headed ? record.end : record.start,
    line: headed ? (all[all.indexOf(first) + 1]?.line ?? first.line + 1 + record.lineBreaks) : first.line,
    lineEnd: (body[0]?.record.lineEnd || record.lineEnd) === '\r\n' ? '\r\n' : '\n',
    comment: {
      mark: certain || !body.some((row) => row.startsWith(mark) && row.width === width && row.filled > 1) ? mark : '',
      certain,
    },
    rows: body,
    linesAbove: first.line - 1,
  };
}

/** Columns at the end with neither a name nor values come from trailing separators. */
function countColumns(first: Row, body: Row[], headed: boolean, named: string[] | undefined): number {
  const used = Math.max(1, first.usedWidth, ...body.map((row) => row.usedWidth));
  if (named && named.length >= Math.min(used, first.width)) return Math.min(first.width, named.length);
  return headed ? Math.min(first.width, used) : first.width;
}

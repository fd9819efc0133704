import { HeldError } from '../reader.ts';
import { judgeFirstRow, rowsUnder } from './find-header.ts';
import type { Dialect } from './records.ts';
import { isTyped, mode, type Row } from './rows.ts';

const MAX_TITLES = 20;

/**
 * How many rows stand above the table: titles, comments and blank rows. A row that could be data is never counted;
 * where it could be either, the file is held.
 */
export function countTitles(rows: Row[], dialect: Dialect, comment: string): number {
  const isComment = (row: Row) => comment !== '' && row.startsWith(comment);
  const content = rows.filter((row) => row.filled > 0 && !isComment(row));
  const table = content.length > 0 ? content : rows.filter((row) => row.filled > 0);
  const width =
    mode(
      table
        .map((row) => (row.usedWidth > 1 ? row.usedWidth : 0))
        .filter(Boolean)
        .reverse(),
    ) || 1;
  const isProse = (row: Row) =>
    row.filled === 1 || (isSentence(row, dialect) && !table.every((other) => isSentence(other, dialect)));

  const start = rows.findIndex((row, at) => row.filled > 0 && !(isComment(row) && isRemark(rows, at, width)));
  if (start < 0) return rows.length;
  const next =
    width === 1
      ? afterBlank(rows, start)
      : rows.findIndex(
          (row, at) => at >= start && row.filled > 0 && !isProse(row) && !(isComment(row) && isRemark(rows, at, width)),
        );
  const top = next > start && areTitles(rows, start, next, width) ? next : start;
  return skipLabels(rows, top, width);
}

/** `Sales, March 2024` is split by commas, but was not meant to be. */
function isSentence({ record }: Row, dialect: Dialect): boolean {
  const rest = record.cells.slice(1).filter((cell) => cell !== '');
  return dialect.padding === 'none' && rest.length > 0 && rest.every((cell) => cell.startsWith(' '));
}

/** `#id,name` is a header and `#ff0000,red` is data, unless a header follows. */
function isRemark(rows: Row[], at: number, width: number): boolean {
  const row = rows[at];
  if (!row) return false;
  if (width === 1 ? /^#[\s#]/.test(row.cell(0)) : row.usedWidth !== width && row.filled < width) return true;
  if (row.usedWidth > width) return true;
  const next = rows.findIndex((other, index) => index > at && other.filled > 0 && !other.startsWith('#'));
  return isEvidentHeader(rows, next) || (/^#\s/.test(row.cell(0)) && row.record.cells[1]?.startsWith(' ') === true);
}

function isEvidentHeader(rows: Row[], at: number): boolean {
  const row = rows[at];
  return row !== undefined && judgeFirstRow(row, rowsUnder(rows, at)) === 'evident';
}

function afterBlank(rows: Row[], start: number): number {
  return rows.findIndex((row, at) => at > start && row.filled > 0 && rows[at - 1]?.filled === 0);
}

/** Whether the one-cell rows from `start` are titles of a table that begins at `next`. */
function areTitles(rows: Row[], start: number, next: number, width: number): boolean {
  const above = rows.slice(start, next).filter((row) => row.filled > 0);
  const [first, header] = [above[0], rows[next]];
  if (!first || !header || above.length > MAX_TITLES) return false;
  const texts = above.map((row) => row.cell(row.firstFilled));
  // `id` over values is a header, however the rows under it are split.
  if (
    above.slice(1).some((row) => /^[\d.,]+$/.test(row.cell(row.firstFilled)) && row.kind(row.firstFilled) === 'number')
  )
    return false;
  const judged = judgeFirstRow(header, rowsUnder(rows, next));
  const worded = texts.some((text) => /\s/.test(text));
  const setOff = rows[next - 1]?.filled === 0;
  if (width === 1)
    return judged === 'evident'
      ? !isTyped(first.kind(0))
      : judged === 'assumed' && worded && above.length <= 3 && !/\s/.test(header.cell(0));
  if (judged === 'evident') return true;
  if (judged === 'assumed' && (setOff || worded) && !header.record.cells[1]?.startsWith(' ')) return true;
  // A full-width row with empty cells is a row of the table, and so is anything under it.
  if (first.width >= width && (judged !== 'assumed' || isTyped(first.kind(first.firstFilled))) && !(setOff && worded))
    return false;
  if (setOff && worded) return true;
  throw unclearTop(first, header, above.length === 1 && first.width === 1);
}

/** A block such as `Account:,123`, set off by a blank row from a wider table with a header of its own. */
function skipLabels(rows: Row[], top: number, width: number): number {
  for (let next = afterBlank(rows, top); next > 0 && next - top <= MAX_TITLES; next = afterBlank(rows, next)) {
    const above = rows.slice(top, next).filter((row) => row.filled > 0);
    const [first, header] = [above[0], rows[next]];
    if (!first || !header || above.some((row) => row.usedWidth >= width)) break;
    if (header.usedWidth < width || !isEvidentHeader(rows, next)) continue;
    if (above.every((row) => row.filled === 1 || row.cell(row.firstFilled).includes(':'))) return next;
    throw unclearTop(first, header, false);
  }
  return top;
}

function unclearTop(first: Row, header: Row, maybeOneColumn: boolean): HeldError {
  const oneColumn = maybeOneColumn ? ' If the file has one column, set `separator` to none.' : '';
  return new HeldError({
    kind: 'ambiguous',
    line: first.line,
    cause: `${JSON.stringify(first.cell(first.firstFilled).slice(0, 60))} may be a title or part of the table, which is wider from line ${header.line}`,
    remedy: `Set \`skipLines\` to the number of lines above the table, or to 0 if there are none.${oneColumn}`,
    setting: { name: 'skipLines', value: String(header.line - 1) },
  });
}

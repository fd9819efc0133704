import type { Layout } from './layout.ts';
import { isNumeric, isTypedColumn, type Row } from './rows.ts';

const TOTAL =
  /^(grand |sub-? ?)?(totals?|totale|totaal|totalt|sum|summe|suma|somme|gesamt(summe|ergebnis)?|итого|合計|合计|总计)( général| general)?\s*:?$/iu;
const TOTAL_OF = /^(grand )?totals?\b/i;
const STATISTIC = /^(average|mean|avg|count|min|max|median)\s*:?$/i;
const ROW_COUNT = /^\(?\d+ (rows?|records?)( \w+)?\.?\)?$/i;

export interface Footer {
  /** The index of the first row that is not data. */
  start: number;
  /** A last row labelled as a total that could also be data. Its numbers must decide. */
  doubtful?: Row;
}

/** Looks at a file's last rows for totals, and for notes such as a source or a row count. */
export function findFooter(tail: Row[], layout: Layout): Footer {
  const data = layout.rows.filter((row) => row.filled > 1 || layout.names.length === 1);
  const above = (row: Row) => data.filter((other) => other.line < row.line);
  let start = tail.length;
  let at = tail.length - 1;
  for (; at >= 0; at--) {
    const row = tail[at];
    if (!row || row.record.fault) break;
    if (row.filled === 0) {
      // A blank row sets off the notes under it.
      if (tail.slice(at, start).every((note) => note.filled === 0 || note.width < layout.names.length)) start = at;
    } else if (isSurelyNote(row, above(row)) || isSurelyTotal(row, above(row))) start = at;
    else if (!isLoneText(row) || row.width >= layout.names.length) break;
  }
  const last = tail[at];
  return last && isTotal(last) && above(last).length > 0 ? { start, doubtful: last } : { start };
}

const label = (row: Row) => row.cell(row.firstFilled);
const isLoneText = (row: Row) => row.filled === 1 && row.kind(row.firstFilled) === 'text';

function isSurelyNote(row: Row, above: Row[]): boolean {
  if (row.filled !== 1 || above.length === 0) return false;
  return ROW_COUNT.test(label(row))
    ? row.width < (above[0]?.width ?? 0) || isTypedColumn(above, 0)
    : isLoneText(row) && /\p{L}{2}.*\s/u.test(label(row)) && isTypedColumn(above, row.firstFilled);
}

function isTotal(row: Row, pattern = TOTAL): boolean {
  const rest = row.columns().filter((column) => column > row.firstFilled && row.kind(column) !== 'empty');
  return pattern.test(label(row)) && rest.every((column) => isNumeric(row.kind(column)));
}

/** A word stands among numbers or dates, or several cells are empty that every row above it fills. */
function isSurelyTotal(row: Row, above: Row[]): boolean {
  if (above.length === 0) return false;
  if (isTypedColumn(above, row.firstFilled))
    return [TOTAL, TOTAL_OF, STATISTIC].some((pattern) => isTotal(row, pattern));
  const gaps = row
    .columns()
    .filter((column) => row.cell(column) === '' && above.every((other) => other.cell(column) !== ''));
  return isTotal(row) && row.filled > 1 && above.length >= 3 && gaps.length >= 2;
}

/** Adds up the columns in which a row has numbers, to see whether it is their total. */
export class TotalCheck {
  private readonly columns;

  constructor(row: Row) {
    const numeric = row.columns().filter((column) => isNumeric(row.kind(column)));
    this.columns = numeric.flatMap((column) =>
      ['.', ','].map((mark) => ({ column, mark, total: toNumber(row.cell(column), mark), sum: 0 })),
    );
  }

  add(row: Row): void {
    for (const each of this.columns) each.sum += toNumber(row.cell(each.column), each.mark);
  }

  get matches(): boolean {
    return this.columns.some(
      ({ total, sum }) => total !== 0 && Math.abs(total - sum) <= 0.0051 + Math.abs(total) * 1e-9,
    );
  }
}

function toNumber(cell: string, decimalMark: string): number {
  const digits = cell.replace(decimalMark === '.' ? /[^\d.]/g : /[^\d,]/g, '').replace(',', '.');
  return (/^[-−(]/.test(cell) ? -1 : 1) * (Number(digits) || 0);
}

import { HeldError } from '../reader.ts';
import { type FirstRow, judgeFirstRow, rowsUnder } from './find-header.ts';
import { isTyped, mode, type Row } from './rows.ts';

const MAX_TITLES = 20;

/** Finds where a table starts, under any titles, comments and blank rows. A row that may be data is never passed. */
export class TableTop {
  /** How many columns most rows use. */
  private readonly width: number;
  private readonly allSpaced: boolean;

  constructor(
    private readonly rows: Row[],
    private readonly commentMark: string,
    private readonly mayHaveHeader: boolean,
  ) {
    const filled = rows.filter((row) => row.filled > 0);
    const uncommented = filled.filter((row) => !this.hasMark(row));
    const table = (uncommented.length > 0 ? uncommented : filled).filter((row) => row.usedWidth > 1);
    this.width = mode(table.map((row) => row.usedWidth).reverse()) || 1;
    this.allSpaced = table.every(readsAsSentence);
  }

  /** The index of the table's first row, or -1. Throws if the rows above it could be read either way. */
  find(): number {
    const { rows, width } = this;
    const isText = (row: Row, at: number) => row.filled > 0 && !this.isComment(row, at);
    const start = rows.findIndex(isText);
    if (start < 0) return start;
    const next =
      width === 1 ? this.afterBlank(start) : rows.findIndex((row, at) => isText(row, at) && !this.isProse(row));
    const top = this.skipLabels(next > start && this.areTitles(start, next) ? next : start);
    this.refuseGroupNames(top);
    return top;
  }

  /** Names of groups of columns, over the header proper, may be all that tells those columns apart. */
  private refuseGroupNames(top: number): void {
    const [first, second] = [this.rows[top], this.rows[top + 1]];
    if (!first || !second || first.filled > (this.width * 2) / 3 || second.filled < this.width - 1) return;
    const allText = (row: Row) => !row.columns().some((column) => isTyped(row.kind(column)));
    if (second.filled > first.filled && allText(second) && this.judge(top + 1) === 'evident')
      throw unclearTop(first, second, false);
  }

  private hasMark(row: Row): boolean {
    return this.commentMark !== '' && row.startsWith(this.commentMark);
  }

  private isProse(row: Row): boolean {
    return row.filled === 1 || (readsAsSentence(row) && !this.allSpaced);
  }

  /** As wide as the table, `#id,name` is a header and `#ff0000,red` is data, unless a header follows. */
  private isComment(row: Row, at: number): boolean {
    if (!this.hasMark(row)) return false;
    const spaced = /^#[\s#]/.test(row.cell(0));
    if (this.width === 1 ? spaced : row.usedWidth < this.width && (spaced || row.width < this.width)) return true;
    if (spaced && this.isProse(row)) return true;
    return (
      this.judge(this.rows.findIndex((other, index) => index > at && other.filled > 0 && !this.hasMark(other))) ===
      'evident'
    );
  }

  private judge(at: number): FirstRow | undefined {
    const row = this.rows[at];
    return row && (this.mayHaveHeader ? judgeFirstRow(row, rowsUnder(this.rows, at)) : 'data');
  }

  private afterBlank(start: number): number {
    return this.rows.findIndex((row, at) => at > start && row.filled > 0 && this.rows[at - 1]?.filled === 0);
  }

  private between(start: number, end: number): Row[] {
    return this.rows.slice(start, end).filter((row) => row.filled > 0);
  }

  /** Whether the lines of prose from `start` are the titles of a table that begins at `next`. */
  private areTitles(start: number, next: number): boolean {
    const above = this.between(start, next);
    const [first, header] = [above[0], this.rows[next]];
    if (!first || !header || above.length > MAX_TITLES) return false;
    // A name over numbers is a column, however the rows under it are split.
    if (above.slice(1).some((row) => row.kind(row.firstFilled) === 'number')) return false;
    const under = this.judge(next);
    const worded = above.some((row) => /\s/.test(row.label));
    const setOff = this.rows[next - 1]?.filled === 0;
    const startsWithValue = isTyped(first.kind(first.firstFilled));

    if (this.width === 1) {
      if (startsWithValue || under === 'data' || above.length > 3) return false;
      if (under === 'evident' && worded) return true;
      // `Full name`, a blank line and `bob` look just like a title over a header.
      if (under === 'evident' || (worded && !/\s/.test(header.label))) throw unclearTop(first, header, false);
      return false;
    }
    if (under === 'evident') return true;
    // Padded to the table's width, it may be a row or a header with empty cells.
    const padded = first.width >= this.width;
    if (padded && (startsWithValue || (under !== 'assumed' && !(setOff && worded)))) return false;
    const likeTitle = setOff || (worded && !(padded && this.width === 2));
    if (under === 'assumed' ? likeTitle && !readsAsSentence(header) : !padded && setOff && worded) return true;
    throw unclearTop(first, header, above.length === 1 && first.width === 1);
  }

  /** Passes a block such as `Account:,123` that a blank row sets off from a wider table with its own header. */
  private skipLabels(top: number): number {
    for (let next = this.afterBlank(top); next > 0 && next - top <= MAX_TITLES; next = this.afterBlank(next)) {
      const above = this.between(top, next);
      const [first, header] = [above[0], this.rows[next]];
      if (!first || !header || above.some((row) => row.usedWidth >= this.width)) break;
      if (header.usedWidth < this.width || this.judge(next) !== 'evident') continue;
      if (above.every((row) => row.filled === 1 || row.label.includes(':'))) return next;
      throw unclearTop(first, header, false);
    }
    return top;
  }
}

/** `Sales, March 2024` is split at its comma, but was not meant to be. */
function readsAsSentence({ record }: Row): boolean {
  const rest = record.cells.slice(1).filter((cell) => cell !== '');
  return rest.length > 0 && rest.every((cell) => cell.startsWith(' '));
}

function unclearTop(first: Row, header: Row, maybeOneColumn: boolean): HeldError {
  const oneColumn = maybeOneColumn ? ' If the file has one column, set `separator` to none.' : '';
  return new HeldError({
    kind: 'ambiguous',
    line: first.line,
    cause: `${JSON.stringify(first.label.slice(0, 60))} may be part of the table, or stand above one that starts on line ${header.line}`,
    remedy: `Set \`skipLines\` to the number of lines above the table, or to 0 if there are none.${oneColumn}`,
    setting: { name: 'skipLines', value: String(header.line - 1) },
  });
}

import type { Spelling } from '../reader.ts';

/** No number or date has one of these in it. */
export const SAFE_SEPARATOR = /^[,;|\t]$/;

/** Watches for a row with a cell that is neither null nor spelled as its column's usually are. */
export class UsualRows {
  allMatched = true;
  private readonly row: RegExp;

  constructor(spellings: (Spelling | undefined)[], separator: string) {
    const anything = `[^"${separator}\\r\\n]*|"[^"\\r\\n]*(?:""[^"\\r\\n]*)*"`;
    const cells = spellings.map((usual) => (usual ? `${usual.pattern}||"(?:${usual.pattern})"|NULL|\\\\N` : anything));
    this.row = new RegExp(`${cells.map((cell) => `(?:${cell})`).join(`[${separator}]`)}(?=[\\r\\n])`, 'y');
  }

  /** Where the line end of the row at `start` is, if it is a usual one. Such a row is tidy too. */
  endOf(text: string, start: number): number | undefined {
    this.row.lastIndex = start;
    return this.allMatched && this.row.test(text) ? this.row.lastIndex : undefined;
  }

  /** Takes in a row that was found some other way. */
  see(row: string): void {
    this.allMatched = this.endOf(`${row}\n`, 0) === row.length;
  }
}

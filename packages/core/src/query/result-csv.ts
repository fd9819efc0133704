import type { QueryResult } from '../ports/engine.ts';

const NUMBER_TYPE = /^(u?(tiny|small|big|huge)?int(eger)?|bignum|float|double|decimal\(\d+,\d+\))$/i;
/** What a spreadsheet would run. A plain negative number is only ever a number there. */
const FORMULA = /^(?!-\d+(\.\d+)?$)([\t\r\n]|\s*[=+\-@＝＋－＠])/;

/** By the type, as a decimal or a long integer is a string in a result's rows. */
export const isNumberType = (type: string): boolean => NUMBER_TYPE.test(type);

/** CSV that is safe to open in a spreadsheet: the header, then a piece for each batch. */
export async function* resultCsv(
  { columns }: Pick<QueryResult, 'columns'>,
  batches: AsyncIterable<unknown[][]>,
): AsyncIterable<string> {
  const numeric = columns.map(({ type }) => isNumberType(type));
  const field = (value: unknown, column: number): string => {
    if (value === null) return '';
    if (numeric[column] || typeof value === 'number') return String(value);
    return csvText(typeof value === 'string' ? value : JSON.stringify(value));
  };
  yield `${columns.map(({ name }) => csvText(name)).join(',')}\r\n`;
  for await (const batch of batches) yield batch.map((row) => `${row.map(field).join(',')}\r\n`).join('');
}

/** Semicolons and tabs are quoted too, since some spreadsheets split on them. */
function csvText(text: string): string {
  const inert = FORMULA.test(text) ? `'${text}` : text;
  return inert === '' || /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

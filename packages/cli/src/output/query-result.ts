import { pipeline } from 'node:stream/promises';
import { count } from '#core/count.ts';
import type { QueryResult } from '#core/ports/engine.ts';
import { alignedLine, cellText, heading, layOut } from './text-table.ts';

export type ResultFormat = 'table' | 'csv' | 'json';

type Result = Pick<QueryResult, 'columns' | 'rows'>;
type Batches = AsyncIterable<unknown[][]>;

/** Rows are written a batch at a time, and a table takes its column widths from the first. */
const BATCH = { rows: 1000, characters: 4_000_000 };
const NUMBER_TYPE = /^(u?(tiny|small|big|huge)?int(eger)?|bignum|float|double|decimal\(\d+,\d+\))$/i;
/** What a spreadsheet would run. A plain negative number is only ever a number there. */
const FORMULA = /^(?!-\d+(\.\d+)?$)([\t\r\n]|\s*[=+\-@＝＋－＠])/;

/** `lines` holds a JSON array for each row. `out` is left open. */
export async function printQueryResult(
  result: Result,
  lines: AsyncIterable<string>,
  format: ResultFormat,
  out: NodeJS.WritableStream,
): Promise<void> {
  const render = { table: asTable, csv: asCsv, json: asJson }[format];
  await pipeline(render(result, inBatches(lines)), out, { end: false });
}

/** Yields at least one batch, so that a result with no rows still gets its heading. */
async function* inBatches(lines: AsyncIterable<string>): Batches {
  let batch: unknown[][] = [];
  let characters = 0;
  for await (const line of lines) {
    if (batch.length >= BATCH.rows || characters >= BATCH.characters) {
      yield batch;
      batch = [];
      characters = 0;
    }
    batch.push(JSON.parse(line));
    characters += line.length;
  }
  yield batch;
}

async function* asTable({ columns, rows }: Result, batches: Batches): AsyncIterable<string> {
  const names = columns.map(({ name }) => name);
  const numeric = columns.map(({ type }) => NUMBER_TYPE.test(type));
  let layout: ReturnType<typeof layOut> | undefined;
  for await (const batch of batches) {
    const cells = batch.map((row) => row.map((value) => cellText(value ?? 'NULL')));
    if (!layout) {
      layout = layOut(names, cells, (column) => numeric[column] === true);
      yield heading(names, layout);
    }
    let text = '';
    for (const row of cells) text += alignedLine(row, layout);
    yield text;
  }
  yield `(${count(rows, 'row')})\n`;
}

async function* asCsv({ columns }: Result, batches: Batches): AsyncIterable<string> {
  const numeric = columns.map(({ type }) => NUMBER_TYPE.test(type));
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

async function* asJson({ columns }: Result, batches: Batches): AsyncIterable<string> {
  // Objects are written as text: a JavaScript object would move a key such as "2018" to the front.
  const keys = distinctNames(columns.map(({ name }) => name)).map((name) => JSON.stringify(name));
  const object = (row: unknown[]) =>
    `{${keys.map((key, column) => `${key}:${JSON.stringify(row[column])}`).join(',')}}`;
  let empty = true;
  for await (const batch of batches) {
    if (batch.length === 0) continue;
    yield `${empty ? '[' : ','}\n  ${batch.map(object).join(',\n  ')}`;
    empty = false;
  }
  yield empty ? '[]\n' : '\n]\n';
}

/** A repeated `id` becomes `id_1`, or the next such name that no column has. */
function distinctNames(names: string[]): string[] {
  const taken = new Set(names);
  return names.map((name, position) => {
    if (names.indexOf(name) === position) return name;
    let suffix = 1;
    while (taken.has(`${name}_${suffix}`)) suffix++;
    taken.add(`${name}_${suffix}`);
    return `${name}_${suffix}`;
  });
}

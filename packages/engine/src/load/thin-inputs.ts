import type { CellSettings } from '#core/schema/schema.ts';
import { Copy } from '../formats/content/copy.ts';
import { lineBlocks } from '../formats/content/line-blocks.ts';
import { csvScan, placeholderHeader } from '../formats/delimited/csv-scan.ts';
import type { OpenedFile } from '../formats/reader.ts';
import type { Sql } from '../values/expressions.ts';
import { KeptCells, thinCells } from '../values/thin-cells.ts';
import type { Input } from './open-input.ts';

const FIELDS = 3;
const BYTES_A_WRITE = 256 * 1024;
/** Cells are kept for this much of a file at a time, which bounds the memory that they take. */
const STRETCH_BYTES = 4 * 1024 * 1024;

/** Under these settings, one number or timestamp does not stand for the others of its form. */
const singlesOut = ({ dateFormat, nullValues = [] }: CellSettings): boolean =>
  dateFormat !== undefined || nullValues.some((value) => /\d/.test(value));

export const canThin = ({ opened, cells }: Input): boolean => opened.scan.lines !== undefined && !singlesOut(cells);

/** Writes out the cells that bear on these inputs' profiles, and gives the SELECT of them that `countTraits` takes. */
export async function thinInputs(inputs: Input[], workDir: string): Promise<Sql> {
  const copy = new Copy(workDir);
  let rows = `${placeholderHeader(FIELDS, ',')}\n`;
  const flush = () => {
    copy.append(Buffer.from(rows, 'latin1'));
    rows = '';
  };
  for (const [file, { opened }] of inputs.entries()) {
    for await (const kept of stretchesOf(opened)) {
      for (const [leaf, cells] of kept.entries()) {
        const [taken, start] = [cells.take(), `${file},${leaf},"`];
        if (taken.length > 0) rows += `${start}${taken.join(`"\n${start}`)}"\n`;
      }
      if (rows.length > BYTES_A_WRITE) flush();
    }
  }
  flush();
  const layout = { separator: ',', header: true, columns: FIELDS, fields: FIELDS };
  const scan = csvScan({ ...layout, quotedLineBreaks: false, longestRecord: 0 }).select([copy.path]);
  return `SELECT c0::INTEGER AS file_index, c1::INTEGER AS leaf, false AS is_json, c2 AS cell FROM (${scan})`;
}

/** The cells of each column, after each stretch of the file. */
async function* stretchesOf({ path, scan, columns }: OpenedFile): AsyncGenerator<KeptCells[]> {
  const { separator = ',', header = false } = scan.lines ?? {};
  const kept = columns.map(() => new KeptCells());
  let bytes = 0;
  for await (const lines of lineBlocks(path, header)) {
    thinCells(lines, separator, kept);
    bytes += lines.length;
    if (bytes < STRETCH_BYTES) continue;
    yield kept;
    bytes = 0;
  }
  yield kept;
}

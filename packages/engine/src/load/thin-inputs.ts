import type { CellSettings } from '#core/schema/schema.ts';
import { Copy } from '../formats/content/copy.ts';
import { lineBlocks } from '../formats/content/line-blocks.ts';
import { csvScan, placeholderHeader } from '../formats/delimited/csv-scan.ts';
import type { Sql } from '../values/expressions.ts';
import { thinCells } from '../values/thin-cells.ts';
import type { Input } from './open-input.ts';

const FIELDS = 3;
const BYTES_A_WRITE = 256 * 1024;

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
    const { separator = ',', header = false } = opened.scan.lines ?? {};
    for await (const lines of lineBlocks(opened.path, header)) {
      for (const [leaf, cells] of thinCells(lines, separator, opened.columns.length).entries()) {
        for (const cell of cells) rows += `${file},${leaf},"${cell}"\n`;
      }
      if (rows.length > BYTES_A_WRITE) flush();
    }
  }
  flush();
  const layout = { separator: ',', header: true, columns: FIELDS, fields: FIELDS };
  const scan = csvScan({ ...layout, quotedLineBreaks: false, longestRecord: 0 }).select([copy.path]);
  return `SELECT c0::INTEGER AS file_index, c1::INTEGER AS leaf, false AS is_json, c2 AS cell FROM (${scan})`;
}

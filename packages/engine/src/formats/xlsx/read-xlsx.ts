import { createReadStream } from 'node:fs';
import { damaged } from '../content/holds.ts';
import { listZip } from '../content/zip.ts';
import { emptyFile, readTable } from '../delimited/read-delimited.ts';
import type { Source } from '../delimited/source.ts';
import type { Content, OpenedFile, OpenOptions } from '../reader.ts';
import { chooseSheet } from './choose-sheet.ts';
import { sheetToCsv } from './sheet-to-csv.ts';
import { readWorkbook } from './workbook.ts';

/** A sheet goes through the reader of delimited text, so that both have the same titles, headers and totals. */
export async function readXlsx(content: Content, options: OpenOptions): Promise<OpenedFile> {
  const { file } = content;
  const workbook = await readWorkbook(await listZip(await content.path(), file.size));
  if (workbook.sheets.length === 0) throw damaged('xlsx', 'it has no sheets');
  const { sheet, notes } = await chooseSheet(workbook, file.settings.sheet);
  if (!sheet) return { ...emptyFile(0), format: 'xlsx' };

  const { path, hasTypedNumbers } = await sheetToCsv(sheet, workbook, file, options.workDir);
  const source: Source = {
    key: file.key,
    text: () => createReadStream(path),
    path: async () => path,
    firstLine: (file.settings.skipLines ?? 0) + 1,
    unit: 'row',
    dialect: { separator: ',', quote: '"', escape: '"', padding: 'none' },
  };
  const { separator: _, ...table } = await readTable(source, file.settings, { ...options, sample: false });
  return {
    ...table,
    format: 'xlsx',
    hasTypedNumbers,
    tally: { ...table.tally, notes: [...notes, ...table.tally.notes] },
  };
}

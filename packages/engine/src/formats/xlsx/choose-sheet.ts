import { HeldError } from '../reader.ts';
import { readSheet } from './sheet-rows.ts';
import type { Sheet, Workbook } from './workbook.ts';

const listOf = (sheets: Sheet[]) => sheets.map((sheet) => JSON.stringify(sheet.name)).join(', ');

/** The sheet that the setting names, or else the only visible one with a table. A cover or notes sheet has none. */
export async function chooseSheet(
  workbook: Workbook,
  wanted: string | undefined,
): Promise<{ sheet?: Sheet; notes: string[] }> {
  if (wanted !== undefined) return { sheet: findSheet(workbook.sheets, wanted), notes: [] };
  const filled: Sheet[] = [];
  const tables: Sheet[] = [];
  for (const sheet of workbook.sheets) {
    const holds = await lookInto(sheet, workbook);
    if (holds !== 'nothing') filled.push(sheet);
    if (holds === 'table' && !sheet.hidden) tables.push(sheet);
  }
  const candidates =
    [tables, filled.filter((sheet) => !sheet.hidden), filled].find((sheets) => sheets.length > 0) ?? [];
  if (candidates.length > 1) throw needsSheet(`several sheets hold data (${listOf(candidates)})`, candidates);
  const others = filled.filter((sheet) => sheet !== candidates[0]);
  const note = `Read the sheet ${listOf(candidates)} and not ${listOf(others)}; set \`sheet\` to read another.`;
  return { sheet: candidates[0], notes: others.length > 0 ? [note] : [] };
}

function findSheet(sheets: Sheet[], wanted: string): Sheet {
  const named = sheets.find((sheet) => sheet.name.trim().toLowerCase() === wanted.trim().toLowerCase());
  if (named) return named;
  throw needsSheet(`it has no sheet ${JSON.stringify(wanted)}, only ${listOf(sheets)}`, sheets);
}

async function lookInto(sheet: Sheet, workbook: Workbook): Promise<'nothing' | 'text' | 'table'> {
  let rows = 0;
  let wideRows = 0;
  // A single column of some length is a table too.
  const isTable = () => wideRows >= 2 || rows > 20;
  const count = ({ cells }: { cells: unknown[] }) => {
    rows++;
    if (cells.length > 1) wideRows++;
  };
  await readSheet(sheet, workbook, count, isTable);
  return isTable() ? 'table' : rows > 0 ? 'text' : 'nothing';
}

const SHEETS_OFFERED = 4;

const needsSheet = (cause: string, sheets: Sheet[]) =>
  new HeldError({
    kind: 'ambiguous',
    cause,
    remedy: 'Set `sheet` to the one to read. To load several, put the workbook in one table for each.',
    setting: {
      name: 'sheet',
      value: sheets[0]?.name ?? '',
      others: sheets.slice(1, SHEETS_OFFERED).map(({ name }) => name),
    },
  });

import type { ReadSettings } from '#core/settings/read-settings.ts';
import { take } from '../content/chunks.ts';
import { LIMITS } from '../limits.ts';
import { type Dialect, encode, parseRecords } from './records.ts';
import { mode, Row } from './rows.ts';
import type { Source } from './source.ts';

/** The start of a file. Every guess is made from it alone, so a sample and the whole file agree. */
export interface Head {
  dialect: Dialect;
  rows: Row[];
  text: string;
}

const HEAD_BYTES = [64 * 1024, 1024 * 1024, LIMITS.recordBytes];
const HEAD_ROWS = 40;
const ENOUGH_ROWS = [HEAD_ROWS, 1, 0];
const SEPARATORS = [',', '\t', ';', '|', '\x01'];
const SEPARATOR_LINE = /^"?sep=([^\r\n"]{1,4}?)"?[,;\t]*(\r\n?|\n)/i;

export async function readHead(source: Source, settings: ReadSettings): Promise<Head> {
  for (let attempt = 0; ; attempt++) {
    const { bytes, all } = await take(source.text(), HEAD_BYTES[attempt] ?? 0);
    const head = splitHead(bytes.toString('latin1'), all, source, settings);
    if (all || head.rows.filter(isContent).length >= (ENOUGH_ROWS[attempt] ?? 0)) return head;
  }
}

function splitHead(bytes: string, all: boolean, source: Source, settings: ReadSettings): Head {
  const text = all && bytes.endsWith('\x1a') ? bytes.slice(0, -1) : bytes;
  const declared = SEPARATOR_LINE.exec(text);
  const split = (dialect: Dialect) => {
    const rows: Row[] = [];
    let line = source.firstLine + (declared ? 1 : 0);
    let wanted = HEAD_ROWS;
    for (const record of parseRecords(text, declared?.[0].length ?? 0, dialect, all)) {
      const row = new Row(record, line);
      rows.push(row);
      line += source.unit === 'row' ? 1 : 1 + record.lineBreaks;
      if ((isContent(row) && --wanted === 0) || rows.length === 100 * HEAD_ROWS) break;
    }
    return rows;
  };
  if (source.dialect) return { dialect: source.dialect, rows: split(source.dialect), text };

  const quote = settings.quote === 'none' ? '' : (settings.quote ?? '"');
  const dialectOf = (separator: string, padding: Dialect['padding']): Dialect => ({
    separator,
    quote,
    escape: settings.escape ?? quote,
    padding: separator.includes(' ') ? 'none' : padding,
  });
  const chosen = settings.separator === undefined ? declared?.[1] : encode(settings.separator.replace(/^none$/, ''));
  const usual = /\.(tsv|tab)(\.\w+)?$/i.test(source.key) ? '\t' : ',';
  const separator = chosen ?? findSeparator(text, usual, (candidate) => split(dialectOf(candidate, 'before')));
  const plain = dialectOf(separator, 'none');
  const rows = split(plain);
  const dialect = dialectOf(separator, findPadding(rows, settings.trimSpaces));
  return { dialect, rows: dialect.padding === 'none' ? rows : split(dialect), text };
}

const isContent = (row: Row) => row.filled > 0 && !row.startsWith('#');

/** The separator that splits the most rows alike. */
function findSeparator(text: string, usual: string, split: (separator: string) => Row[]): string {
  const present = [...new Set([usual, ...SEPARATORS])].filter((separator) => text.includes(separator));
  if (present.every((separator) => separator === usual)) return usual;
  const scored = present.map((separator) => ({ separator, ...scoreSplit(split(separator)) }));
  const best = scored.reduce((best, next) =>
    (next.score - best.score || next.tieBreak - best.tieBreak) > 0 ? next : best,
  );
  return best.score > 0 ? best.separator : usual;
}

function scoreSplit(all: Row[]): { score: number; tieBreak: number } {
  const content = all.filter(isContent);
  const rows = content.length > 0 ? content : all.filter((row) => row.filled > 0);
  const split = rows.filter((row) => row.width > 1 && !row.record.fault);
  // Separators in a few values of a single column split neither its header nor most of its rows.
  if (split[0] !== rows[0] && split.length <= rows.length / 2 && !startsAfterBlank(all, split[0])) {
    return { score: 0, tieBreak: 0 };
  }
  const width = mode(split.map((row) => row.width));
  // A header may lack the trailing separator that its rows have.
  const alike = split.filter((row) => row.width === width || row.width === split.at(-1)?.usedWidth);
  // In `1,5;2,5` both split alike, but only the comma leaves a rarer separator inside the cells.
  const strays = alike.some((row) => row.record.cells.some((cell, at) => !row.record.quoted[at] && /[\t;]/.test(cell)));
  return { score: alike.length / Math.max(rows.length, 1), tieBreak: strays ? 0 : width };
}

const startsAfterBlank = (rows: Row[], row: Row | undefined) => row && rows[rows.indexOf(row) - 1]?.filled === 0;

/** Spaces are layout only if every separator of the table's rows has one after it. */
function findPadding(rows: Row[], trimSpaces: boolean | undefined): Dialect['padding'] {
  if (trimSpaces !== undefined) return trimSpaces ? 'around' : 'none';
  const table = rows.filter((row) => isContent(row) && row.filled > 1);
  const spaced = ({ record }: Row) => record.cells.slice(1).every((cell) => cell === '' || cell.startsWith(' '));
  const header = table[0];
  if (!header || !spaced(header) || table.filter(spaced).length <= table.length / 2) return 'none';
  return header.record.cells.slice(0, -1).some((cell) => cell.endsWith(' ')) ? 'around' : 'before';
}

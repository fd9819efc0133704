import type { ReadSettings } from '#core/settings/read-settings.ts';
import { take } from '../content/chunks.ts';
import { LIMITS } from '../limits.ts';
import { findPadding, findSeparator, isContent } from './find-dialect.ts';
import { type Dialect, encode, parseRecords, withoutCtrlZ } from './records.ts';
import { Row } from './rows.ts';
import type { Source } from './source.ts';

/** The start of a file. Every guess is made from it alone, so a sample and the whole file agree. */
export interface Head {
  dialect: Dialect;
  rows: Row[];
  text: string;
  firstLine: number;
  /** Whether `rows` are all that the file has. */
  whole: boolean;
}

const HEAD_ROWS = 30;
/** Counting blank rows and comments. */
const MAX_HEAD_ROWS = 5000;
const ATTEMPTS = [
  { bytes: 64 * 1024, enoughRows: HEAD_ROWS },
  { bytes: 1024 * 1024, enoughRows: 2 },
];
const SEPARATOR_LINE = /^"?sep=([^\r\n"]{1,4}?)"?[,;\t]*(\r\n?|\n)/i;

export async function readHead(source: Source, settings: ReadSettings): Promise<Head> {
  for (const { bytes, enoughRows } of ATTEMPTS) {
    const start = await take(source.text(), bytes);
    const head = splitHead(start, source, settings);
    if (start.all || head.rows.length === MAX_HEAD_ROWS || head.rows.filter(isContent).length >= enoughRows)
      return head;
  }
  return splitHead(await take(source.text(), LIMITS.recordBytes), source, settings);
}

function splitHead({ bytes, all }: { bytes: Buffer; all: boolean }, source: Source, settings: ReadSettings): Head {
  const text = (all ? withoutCtrlZ(bytes) : bytes).toString('latin1');
  const declared = SEPARATOR_LINE.exec(text);
  const firstLine = source.firstLine + (declared ? 1 : 0);
  const split = (dialect: Dialect): Head => {
    const rows: Row[] = [];
    let wanted = HEAD_ROWS;
    for (const record of parseRecords(text, declared?.[0].length ?? 0, dialect, all)) {
      const row = new Row(record, rows.at(-1)?.nextLine ?? firstLine, source.unit);
      rows.push(row);
      if ((isContent(row) && --wanted === 0) || rows.length === MAX_HEAD_ROWS) break;
    }
    return { dialect, rows, text, firstLine, whole: all && (rows.at(-1)?.record.end ?? text.length) === text.length };
  };
  if (source.dialect) return split(source.dialect);

  const quote = settings.quote === 'none' ? '' : (settings.quote ?? '"');
  const splitBy = (separator: string, padding: Dialect['padding']) =>
    split({ separator, quote, escape: settings.escape ?? quote, padding: separator.includes(' ') ? 'none' : padding });
  const chosen = settings.separator === undefined ? declared?.[1] : encode(settings.separator.replace(/^none$/, ''));
  const usual = /\.(tsv|tab)(\.\w+)?$/i.test(source.key) ? '\t' : ',';
  const separator = chosen ?? findSeparator(text, usual, (candidate) => splitBy(candidate, 'before').rows);
  const plain = splitBy(separator, 'none');
  const padding = findPadding(plain.rows, settings.trimSpaces);
  return padding === 'none' ? plain : splitBy(separator, padding);
}

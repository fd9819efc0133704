import { statSync } from 'node:fs';
import { isUtf8Encoding } from '../content/utf8.ts';
import type { Content, OpenedFile, RawField, Reader } from '../reader.ts';
import { checkWidth } from '../records/holds.ts';
import { RecordFile } from '../records/record-file.ts';
import { notesOn } from './advice.ts';
import { copyRecord } from './copy-record.ts';
import { directScan, duckDbKeeps } from './direct-scan.ts';
import { type RecordVisitor, RecordWalk } from './record-walk.ts';
import { type Survey, surveyJson } from './survey.ts';
import { skipValue } from './tokens.ts';

type Readable = Pick<OpenedFile, 'path' | 'scan'>;

/**
 * One pass checks every record and learns the columns. DuckDB then reads the file itself if that pass showed it would
 * give back every value as written, and otherwise a copy.
 */
export const readJson: Reader = async (content, options) => {
  const survey = await surveyJson(content, options);
  const columns = survey.shape.rawFields();
  checkWidth(columns);
  // With no columns, the records are all `{}`.
  const rows = columns.length > 0 ? survey.rows : 0;
  return {
    format: 'json',
    columns,
    headerless: false,
    whole: survey.whole,
    ...((await inPlace(content, survey, columns)) ?? (await copy(content, survey, columns, options.workDir))),
    tally: {
      rows,
      skipped: survey.rows - rows,
      broken: survey.broken,
      fingerprint: survey.fingerprint,
      notes: notesOn(survey),
    },
    linesOf: (wanted) => linesOf(content, survey, wanted),
  };
};

async function inPlace(content: Content, survey: Survey, columns: RawField[]): Promise<Readable | undefined> {
  if (!survey.whole || !survey.tidyLines || !duckDbKeeps(survey.shape)) return undefined;
  if (!isUtf8Encoding(content.file.settings.encoding)) return undefined;
  const path = await content.path();
  const hasByteOrderMark = statSync(path).size !== survey.bytes;
  return hasByteOrderMark ? undefined : { path, scan: directScan(columns) };
}

async function copy(content: Content, survey: Survey, columns: RawField[], workDir: string): Promise<Readable> {
  const out = new RecordFile(workDir);
  await revisit(content, survey, {
    read: (cursor) => copyRecord(cursor, survey.shape, out),
    keep: () => out.endRecord(),
  });
  return out.finish(columns);
}

async function linesOf(content: Content, survey: Survey, rows: number[]): Promise<(number | undefined)[]> {
  const lines = new Map<number, number | undefined>(rows.map((row) => [row, undefined]));
  const needed = rows.reduce((most, row) => Math.max(most, row + 1), 0);
  await revisit(
    content,
    { ...survey, rows: Math.min(needed, survey.rows) },
    { read: (cursor) => skipValue(cursor, 0), keep: (line, row) => lines.has(row) && lines.set(row, line) },
  );
  return rows.map((row) => lines.get(row));
}

/** Walks the records that the survey counted. */
async function revisit(
  content: Content,
  { route, rows }: Survey,
  { read, keep }: Pick<RecordVisitor, 'read'> & { keep(line: number, row: number): unknown },
): Promise<void> {
  if (rows === 0) return;
  let row = 0;
  await new RecordWalk(content.utf8(), route, {
    read,
    keep(line) {
      keep(line, row);
      return ++row < rows;
    },
    reject({ hold }) {
      throw new Error(`Line ${hold.line} of ${content.file.key} changed while it was being read.`);
    },
  }).run();
}

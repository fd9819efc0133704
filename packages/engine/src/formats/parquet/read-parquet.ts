import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { asBuffer } from '../content/chunks.ts';
import { Fingerprint } from '../content/fingerprint.ts';
import type { Content, Reader } from '../reader.ts';
import { scanColumns } from '../records/nested-sql.ts';
import { describeColumns, fromFiles, sourceColumn } from './describe.ts';
import { type Footer, type RandomAccess, readFooter, writeEmpty, writeRelabelled } from './footer.ts';
import { relabel } from './schema-tree.ts';
import { structListValue } from './thrift.ts';

/** A sample is the footer alone: the file's columns, and no rows. */
export const readParquet: Reader = async (content, { sample, workDir, connection }) => {
  if (sample && content.packed) return undefined;
  const footer = await readFooter(await randomAccess(content));
  const path = await readablePath(content, footer, sample, workDir);
  const schemaKey = createHash('sha256').update(structListValue(footer.schema).bytes).digest('hex');
  const { dropColumns = [] } = content.file.settings;
  const columns = await describeColumns(connection, { path, schemaKey, nodes: footer.columns, dropColumns });
  const values = scanColumns(columns.map(({ sql }, index) => sql(sourceColumn(index))));
  return {
    format: 'parquet',
    columns: columns.map(({ written, type }) => ({ written, type })),
    headerless: false,
    whole: !sample,
    path,
    scan: {
      key: `parquet ${schemaKey} ${values}`,
      select: (paths) => `SELECT ${values} FROM ${fromFiles(paths, columns.length)}`,
    },
    tally: {
      rows: sample ? 0 : footer.rows,
      skipped: 0,
      broken: [],
      fingerprint: sample ? '' : await fingerprintOf(content),
      notes: [],
    },
    linesOf: async (rows) => rows.map(() => undefined),
  };
};

async function randomAccess(content: Content): Promise<RandomAccess> {
  const { file, packed } = content;
  if (!packed) return { size: file.size, read: async (start, end) => asBuffer(await file.read({ start, end })) };
  const path = await content.path();
  const { size } = await stat(path);
  return { size, read: (start, end) => buffer(createReadStream(path, { start, end })) };
}

async function readablePath(content: Content, footer: Footer, sample: boolean, workDir: string): Promise<string> {
  const schema = footer.schema.map(relabel);
  if (!sample && schema.every((element, index) => element === footer.schema[index])) return content.path();
  const path = join(workDir, `parquet-${crypto.randomUUID()}`);
  await (sample ? writeEmpty(path, footer, schema) : writeRelabelled(path, await content.path(), footer, schema));
  return path;
}

async function fingerprintOf(content: Content): Promise<string> {
  const fingerprint = new Fingerprint();
  for await (const chunk of content.bytes()) fingerprint.add(chunk);
  return fingerprint.digest();
}

import { createReadStream } from 'node:fs';
import { crc32 } from 'node:zlib';
import yauzl, { type Entry } from 'yauzl';
import { HeldError } from '../reader.ts';
import type { Chunks } from './chunks.ts';
import { decompress, expansionLimit } from './decompress.ts';
import { damaged, expandsTooFar, unsupported } from './holds.ts';

/** `name` is only ever compared and shown: nothing is written to disk under it. */
export interface ZipEntry {
  name: string;
  bytes: Chunks;
}

const STORED = 0;
const DEFLATED = 8;
const MAX_ENTRIES = 10_000;
const CLUTTER = /(^|\/)(__MACOSX\/|(\.[^/]*|~\$[^/]*|thumbs\.db|desktop\.ini)$)/i;

/** The files in an archive, without its folders. */
export async function listZip(path: string, fileSize: number): Promise<ZipEntry[]> {
  const entries: ZipEntry[] = [];
  try {
    const zip = await yauzl.openPromise(path, { lazyEntries: true, decodeStrings: false });
    for await (const entry of zip.eachEntry()) {
      const name = entry.fileNameRaw.toString().replaceAll('\\', '/');
      if (name.endsWith('/')) continue;
      const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
      entries.push({ name, bytes: () => readEntry(path, entry, fileDataStart, fileSize) });
      if (entries.length > MAX_ENTRIES) throw severalFiles(entries);
    }
  } catch (error) {
    throw damaged('zip', error);
  }
  return entries;
}

/** Leaves out what operating systems add to an archive. Nothing is left of an empty one. */
export function onlyDataFile(entries: ZipEntry[]): ZipEntry | undefined {
  const files = entries.filter((entry) => !CLUTTER.test(entry.name));
  if (files.length > 1) throw severalFiles(files);
  return files[0];
}

function severalFiles(files: ZipEntry[]): HeldError {
  const names = files.slice(0, 5).map((file) => JSON.stringify(file.name));
  return new HeldError({
    kind: 'unsupported',
    cause: `the zip holds several files (${names.join(', ')}${files.length > names.length ? '…' : ''})`,
    remedy: 'Unpack it and load the files, or zip each one by itself.',
  });
}

async function* readEntry(path: string, entry: Entry, start: number, fileSize: number): AsyncIterable<Buffer> {
  const method = entry.compressionMethod;
  if (entry.isEncrypted()) throw unsupported('a zip with a password', 'Unpack it and load what it holds.');
  if (method !== STORED && method !== DEFLATED) {
    throw unsupported(`a zip with compression method ${method}`, 'Unpack it and load what it holds.');
  }
  if (entry.uncompressedSize > expansionLimit(fileSize)) throw expandsTooFar(expansionLimit(fileSize));
  let checksum = 0;
  if (entry.compressedSize > 0) {
    const stored = createReadStream(path, { start, end: start + entry.compressedSize - 1 });
    for await (const chunk of method === STORED ? stored : decompress(stored, 'zip', fileSize)) {
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
  }
  if (checksum !== entry.crc32) throw damaged('zip', 'the checksum does not match');
}

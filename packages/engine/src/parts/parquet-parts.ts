import { sum, unique } from '#core/collections.ts';
import type { InputFile } from '#core/ports/engine.ts';
import { Copy } from '../formats/content/copy.ts';
import { Fingerprint } from '../formats/content/fingerprint.ts';
import { damaged } from '../formats/content/holds.ts';
import { Layer } from '../formats/content/layer.ts';
import { type Footer, footerBytes, MAGIC, readFooter } from '../formats/parquet/footer.ts';
import { readParquet } from '../formats/parquet/read-parquet.ts';
import { randomAccess } from '../formats/parquet/readable-file.ts';
import { asFile, fetchRange, headOf } from './fetch.ts';
import type { PartReader } from './part-reader.ts';
import { movedGroup, rowsOf } from './row-groups.ts';

/** The footer is decoded as it is needed, and reading past the end of any part of it is a `RangeError`. */
export async function fromFooter<T>(file: InputFile, take: (footer: Footer) => T): Promise<T> {
  try {
    return take(await readFooter(await randomAccess(headOf(file))));
  } catch (error) {
    throw error instanceof RangeError ? damaged('Parquet', error) : error;
  }
}

/**
 * A part becomes a Parquet file of its own. Parts find the same types, but for INT96 timestamps, which have
 * nanoseconds if any value has. So each reports its columns' types, and those that differ are known to have them.
 */
export const parquetParts: PartReader<number[], string[]> = {
  async open(file, part, nanosecondColumns, options) {
    const ownFooter = await fromFooter(file, (footer) => {
      const own = footer.rowGroups.slice(part.groups?.from, part.groups?.to).filter((group) => rowsOf(group) > 0);
      const rowGroups = own.map((group) => movedGroup(group, part.start - MAGIC.length));
      return footerBytes({ ...footer, rowGroups, rows: sum(own, rowsOf) });
    });
    const copy = new Copy(options.workDir);
    const fingerprint = new Fingerprint();
    copy.append(MAGIC);
    for await (const chunk of fetchRange(file, part)) {
      copy.append(chunk);
      fingerprint.add(chunk);
    }
    copy.append(ownFooter);
    const opened = await readParquet(Layer.of(await asFile(file, copy), options), { ...options, nanosecondColumns });
    if (!opened) throw new Error(`The reader gave nothing for a part of ${file.key}.`);
    const checksum = { checksum: fingerprint.checksum, length: fingerprint.length };
    return { opened, checksum, found: opened.columns.map(({ type }) => JSON.stringify(type)) };
  },

  async agree(_, known = [], found) {
    const [first = []] = found;
    const differing = [...first.keys()].filter((at) => found.some((types) => types[at] !== first[at]));
    return { known: unique([...known, ...differing]), settled: differing.length === 0, notes: [] };
  },

  fingerprinted: (file) => headOf(file).bytes(),
};

import { brotliDecompressSync, gunzipSync, inflateRawSync } from 'node:zlib';
import { take } from '../content/chunks.ts';
import { decompress } from '../content/decompress.ts';
import { HeldError } from '../reader.ts';

const MAX_BLOCK_MB = 64;
export const MAX_BLOCK_BYTES = MAX_BLOCK_MB * 1024 * 1024;
const BOUNDED = { maxOutputLength: MAX_BLOCK_BYTES };

export const blockTooLarge = (): HeldError =>
  new HeldError({
    kind: 'limit',
    cause: `a block of its data is larger than ${MAX_BLOCK_MB} MB`,
    remedy: 'Write the file with smaller blocks.',
  });

const CODECS = {
  none: (packed: Buffer) => packed,
  deflate: (packed: Buffer) => inflateRawSync(packed, BOUNDED),
  gzip: (packed: Buffer) => gunzipSync(packed, BOUNDED),
  brotli: (packed: Buffer) => brotliDecompressSync(packed, BOUNDED),
  snappy: async (packed: Buffer) => (await import('snappyjs')).default.uncompress(packed, MAX_BLOCK_BYTES),
  zstd: (packed: Buffer) => unstream(packed, 'zstd'),
  bzip2: (packed: Buffer) => unstream(packed, 'bzip2'),
};

export type BlockCodec = keyof typeof CODECS;

/** Decompresses one Avro block or Parquet page. */
export async function unpackBlock(packed: Buffer, codec: BlockCodec): Promise<Buffer> {
  try {
    return await CODECS[codec](packed);
  } catch (error) {
    throw error instanceof Error && 'code' in error && error.code === 'ERR_BUFFER_TOO_LARGE' ? blockTooLarge() : error;
  }
}

async function unstream(packed: Buffer, compression: 'zstd' | 'bzip2'): Promise<Buffer> {
  async function* chunks() {
    yield packed;
  }
  const { bytes, all } = await take(decompress(chunks(), compression, packed.length), MAX_BLOCK_BYTES);
  if (!all) throw blockTooLarge();
  return bytes;
}

import { join } from './chunks.ts';

const SEAM_BYTES = 32 * 1024;

/**
 * Hands `consume` the bytes from `start` on, in blocks. It answers how many it used, and gets the rest again with
 * more. The last `tailBytes` are never handed over; they are returned, with whatever else was left.
 */
export async function consumeBlocks(
  chunks: AsyncIterable<Buffer>,
  range: { start: number; tailBytes: number },
  consume: (block: Buffer) => Promise<number | 'stop'>,
): Promise<Buffer | undefined> {
  let waiting: Buffer[] = [];
  let length = 0;
  let left = 0;
  let toSkip = range.start;

  async function handOver(): Promise<boolean> {
    const bytes = join(waiting);
    const used = length > range.tailBytes ? await consume(bytes.subarray(0, length - range.tailBytes)) : 0;
    if (used === 'stop') return false;
    waiting = [bytes.subarray(used)];
    left = length = bytes.length - used;
    return true;
  }

  async function add(bytes: Buffer): Promise<boolean> {
    waiting.push(bytes);
    length += bytes.length;
    // Waiting for twice what was left keeps a long record from being scanned once for each chunk.
    return length <= 2 * left || handOver();
  }

  for await (const whole of chunks) {
    const chunk = whole.subarray(toSkip);
    toSkip -= whole.length - chunk.length;
    // Only the seam between two chunks is copied. Once what is left lies inside the new one, it is read where it is.
    const seam = chunk.subarray(0, SEAM_BYTES);
    if (!(await add(seam))) return undefined;
    let rest = chunk.subarray(seam.length);
    if (rest.length === 0) continue;
    if (length <= seam.length) {
      rest = chunk.subarray(seam.length - length);
      waiting = [];
      length = 0;
    }
    if (!(await add(rest))) return undefined;
  }
  return length === left || (await handOver()) ? join(waiting) : undefined;
}

import { join } from './chunks.ts';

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
    const used = bytes.length > range.tailBytes ? await consume(bytes.subarray(0, bytes.length - range.tailBytes)) : 0;
    if (used === 'stop') return false;
    waiting = [bytes.subarray(used)];
    left = length = bytes.length - used;
    return true;
  }

  for await (const chunk of chunks) {
    const wanted = chunk.subarray(toSkip);
    toSkip -= chunk.length - wanted.length;
    waiting.push(wanted);
    length += wanted.length;
    // Waiting for twice what was left keeps a long record from being scanned once for each chunk.
    if (length > 2 * left && !(await handOver())) return undefined;
  }
  return length === left || (await handOver()) ? join(waiting) : undefined;
}

import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';

/** A string past 128 KB gets memory pages of its own, which makes it three times as slow to fill. */
const BLOCK_BYTES = 96 * 1024;
const LINE_FEED = 0x0a;
const BYTE_ORDER_MARK = /^\xef\xbb\xbf/;

/** Where a stretch of whole lines from `start` ends, if it is to be made a string. */
export const endOfWindow = (bytes: Buffer, start: number): number =>
  bytes.indexOf(LINE_FEED, start + BLOCK_BYTES) + 1 || bytes.length;

/**
 * A file's lines in blocks that end with a line feed, one byte to a character. Reading is synchronous, as a read from
 * the page cache costs less than a trip through the thread pool, and other work gets its turn between blocks.
 */
export async function* lineBlocks(path: string, skipHeader: boolean): AsyncGenerator<string> {
  const file = openSync(path, 'r');
  try {
    let buffer = Buffer.allocUnsafe(Math.min(BLOCK_BYTES, fstatSync(file).size + 1));
    for (let position = 0, isLast = false; !isLast; ) {
      const length = readSync(file, buffer, 0, buffer.length, position);
      isLast = length < buffer.length;
      const end = isLast ? length : buffer.lastIndexOf(LINE_FEED) + 1;
      if (end === 0) {
        buffer = Buffer.allocUnsafe(2 * buffer.length);
        continue;
      }
      const text = buffer.toString('latin1', 0, end) + (buffer[end - 1] === LINE_FEED ? '' : '\n');
      if (position > 0) yield text;
      else yield skipHeader ? text.slice(text.indexOf('\n') + 1) : text.replace(BYTE_ORDER_MARK, '');
      position += end;
      if (!isLast) await setImmediate();
    }
  } finally {
    closeSync(file);
  }
}

const LINE_BREAK = /\r\n?|\n/g;

export function countLineBreaks(text: string): number {
  let count = 0;
  while (LINE_BREAK.test(text)) count++;
  return count;
}

/** Text without its first `count` lines. */
export async function* dropLines(chunks: AsyncIterable<Buffer>, count: number): AsyncIterable<Buffer> {
  let left = count;
  let afterCr = false;
  for await (const chunk of chunks) {
    let start = 0;
    for (; start < chunk.length && (left > 0 || afterCr); start++) {
      const byte = chunk[start];
      const endsCrLf = afterCr && byte === 0x0a;
      afterCr = false;
      if (endsCrLf) continue;
      if (left === 0) break;
      afterCr = byte === 0x0d;
      if (afterCr || byte === 0x0a) left--;
    }
    yield chunk.subarray(start);
  }
}

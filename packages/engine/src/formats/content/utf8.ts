import { isUtf8 } from 'node:buffer';
import { HeldError } from '../reader.ts';
import { type Chunks, take } from './chunks.ts';
import { countLineBreaks } from './lines.ts';

const BOM = Buffer.from('\uFEFF');
const NOTHING = Buffer.alloc(0);

export const isUtf8Encoding = (encoding: string | undefined): boolean =>
  encoding === undefined || new TextDecoder(encoding).encoding === 'utf-8';

/** Each chunk is valid UTF-8 by itself. There is no byte-order mark. */
export function toUtf8(bytes: Chunks, encoding: string | undefined): AsyncIterable<Buffer> {
  return encoding === undefined || isUtf8Encoding(encoding) ? validated(bytes) : decoded(bytes, encoding);
}

async function* validated(bytes: Chunks): AsyncIterable<Buffer> {
  let offset = 0;
  let rest: Buffer = NOTHING;
  for await (const next of bytes()) {
    const chunk = rest.length > 0 ? Buffer.concat([rest, next]) : next;
    const whole = chunk.subarray(0, endOfWholeCharacters(chunk));
    rest = chunk.subarray(whole.length);
    // UTF-16 with no byte-order mark would pass for UTF-8, with a NUL beside each letter.
    if (offset === 0 && whole.subarray(0, 2).includes(0)) throw await invalidText(bytes, 'utf-8', 0, 1);
    if (!isUtf8(whole)) throw await invalidText(bytes, 'utf-8', offset);
    yield offset === 0 && BOM.equals(whole.subarray(0, BOM.length)) ? whole.subarray(BOM.length) : whole;
    offset += whole.length;
  }
  if (rest.length > 0) throw await invalidText(bytes, 'utf-8', offset);
}

function endOfWholeCharacters(chunk: Buffer): number {
  for (let back = 1; back <= 3; back++) {
    const byte = chunk[chunk.length - back] ?? 0;
    if (byte < 0x80) break;
    // A lead byte has as many leading ones as its character has bytes.
    if (byte >= 0xc0) return Math.clz32(~byte << 24) > back ? chunk.length - back : chunk.length;
  }
  return chunk.length;
}

async function* decoded(bytes: Chunks, encoding: string): AsyncIterable<Buffer> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  let offset = 0;
  const decode = async (chunk?: Buffer) => {
    try {
      // Always streamed: Node 20's one-shot decoder reads windows-1252 as Latin-1, which loses the euro sign.
      return Buffer.from(decoder.decode(chunk, { stream: chunk !== undefined }));
    } catch {
      throw await invalidText(bytes, encoding, offset);
    }
  };
  for await (const chunk of bytes()) {
    yield await decode(chunk);
    offset += chunk.length;
  }
  yield await decode();
}

/** Reads the file again, byte by byte once past what is known to be valid, to count the lines before the fault. */
async function lineOfFault(bytes: Chunks, encoding: string, validBytes: number): Promise<number> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  let line = 1;
  let offset = 0;
  let last = '';
  for await (const chunk of bytes()) {
    for (let start = 0; start < chunk.length; ) {
      const piece = chunk.subarray(start, start + Math.max(1, validBytes - offset));
      try {
        const text = decoder.decode(piece, { stream: true });
        line += countLineBreaks(last + text) - countLineBreaks(last);
        last = text.at(-1) ?? last;
      } catch {
        return line;
      }
      start += piece.length;
      offset += piece.length;
    }
  }
  return line;
}

async function invalidText(bytes: Chunks, encoding: string, validBytes: number, line?: number): Promise<HeldError> {
  const start = (await take(bytes(), 2)).bytes;
  const utf16 =
    start[0] === 0xff || start[1] === 0 ? 'utf-16le' : start[0] === 0xfe || start[0] === 0 ? 'utf-16be' : '';
  return new HeldError({
    kind: 'encoding',
    line: line ?? (await lineOfFault(bytes, encoding, validBytes)),
    cause: `the text is not valid ${encoding.toUpperCase()}`,
    remedy: 'Save the file as UTF-8, or set `encoding` to the one it was saved in.',
    setting: { name: 'encoding', value: utf16 || (encoding === 'utf-8' ? 'windows-1252' : 'utf-8') },
  });
}

import { isUtf8 } from 'node:buffer';
import { HeldError } from '../reader.ts';

export const malformed = (cause: string, remedy = 'Copy or export the file again.'): HeldError =>
  new HeldError({ kind: 'malformed', cause, remedy });

/** A long takes at most this many bytes. */
export const MAX_LONG_BYTES = 10;
/** Seven bytes carry 49 bits, which a number holds exactly. */
const SAFE_LONG_BYTES = 7;

/** Reads Avro's binary encoding from bytes that are all in memory. */
export class Input {
  at = 0;
  constructor(readonly buffer: Buffer) {}

  /** A bigint only where a number might not be exact. */
  long(): number | bigint {
    const start = this.at;
    let zigzag = 0;
    for (let weight = 1; this.at - start < SAFE_LONG_BYTES; weight *= 128) {
      const byte = this.byte();
      zigzag += (byte & 0x7f) * weight;
      if (byte < 0x80) return zigzag % 2 === 0 ? zigzag / 2 : -(zigzag + 1) / 2;
    }
    let large = BigInt(zigzag);
    while (this.at - start < MAX_LONG_BYTES) {
      const shift = BigInt(7 * (this.at - start));
      const byte = this.byte();
      large |= BigInt(byte & 0x7f) << shift;
      if (byte < 0x80 && large >> 64n === 0n) return (large >> 1n) ^ -(large & 1n);
    }
    throw malformed('its Avro data is damaged: a number is longer than 64 bits');
  }

  /** A length or an index. */
  count(): number {
    const count = Number(this.long());
    if (count < 0) throw malformed('its Avro data is damaged: a length is negative');
    return count;
  }

  /** An enum's symbol, or a union's branch. */
  choice<T>(choices: T[]): T {
    const chosen = choices[this.count()];
    if (chosen === undefined) throw malformed('its Avro data is damaged: a value is not one that the schema lists');
    return chosen;
  }

  byte(): number {
    return this.buffer[this.skip(1)] as number;
  }

  fixed(size: number): Buffer {
    return this.buffer.subarray(this.skip(size), this.at);
  }

  bytes(): Buffer {
    return this.fixed(this.count());
  }

  string(): string {
    const start = this.skip(this.count());
    const text = this.buffer.toString('utf8', start, this.at);
    if (text.includes('\uFFFD') && !isUtf8(this.buffer.subarray(start, this.at))) {
      throw malformed('an Avro string is not valid UTF-8', 'Write binary values with the type bytes.');
    }
    return text;
  }

  float(): number {
    return this.buffer.readFloatLE(this.skip(4));
  }

  double(): number {
    return this.buffer.readDoubleLE(this.skip(8));
  }

  /** Arrays and maps come in blocks. A negative count is followed by the block's size. */
  eachItem(read: (index: number) => void): void {
    let index = 0;
    for (let count = Number(this.long()); count !== 0; count = Number(this.long())) {
      if (count < 0) this.long();
      for (let left = Math.abs(count); left > 0; left--) read(index++);
    }
  }

  /** Gives where the skipped bytes start. */
  private skip(size: number): number {
    if (this.at + size > this.buffer.length) throw malformed('its Avro data is cut short or damaged');
    this.at += size;
    return this.at - size;
  }
}

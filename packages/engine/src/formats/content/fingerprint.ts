import { createHash } from 'node:crypto';
import { crc32 } from 'node:zlib';

export const HASHED_BYTES = 64 * 1024;

/**
 * Tells a repeated file from a new one, however the bytes were cut into chunks. A hash of all of them would cost more
 * than the rest of the pass, so it is a hash of the start, with the length and a checksum of the whole.
 */
export class Fingerprint {
  private readonly start = createHash('sha256');
  checksum = 0;
  length = 0;

  add(bytes: Uint8Array): void {
    if (bytes.length === 0) return;
    if (this.length < HASHED_BYTES) this.start.update(bytes.subarray(0, HASHED_BYTES - this.length));
    this.checksum = crc32(bytes, this.checksum);
    this.length += bytes.length;
  }

  digest(): string {
    return this.start.update(`:${this.length}:${this.checksum}`).digest('hex').slice(0, 32);
  }
}

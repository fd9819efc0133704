import type { Hold } from '#core/schema/hold.ts';
import { LIMITS } from '../limits.ts';
import { type BrokenRecord, HeldError } from '../reader.ts';

const MAX_KEPT_BYTES = 4 * LIMITS.recordBytes;

/** Collects broken records, and holds the file at the first of them once there are too many. */
export class BrokenRecords {
  readonly list: BrokenRecord[] = [];
  private bytes = 0;

  constructor(private readonly max: number) {}

  add(hold: Hold, text: string): void {
    // A slice of a string keeps all of it alive, so the text is copied.
    this.list.push({ hold, text: Buffer.from(text).toString() });
    this.bytes += text.length;
    const first = this.list[0]?.hold ?? hold;
    if (this.list.length > LIMITS.rejectedRows || this.bytes > MAX_KEPT_BYTES) {
      throw new HeldError({ ...first, cause: `${first.cause}, and too many rows are broken to set them aside` });
    }
    if (this.list.length > this.max) throw new HeldError({ ...first, acceptable: true });
  }
}

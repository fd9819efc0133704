import type { Fingerprint } from '../content/fingerprint.ts';
import { SAMPLE_BYTES } from '../limits.ts';
import type { OpenOptions } from '../reader.ts';

/** After how many bytes of content a reader stops, at the end of a record. */
export const readingBudget = ({ sample }: OpenOptions): number => (sample ? SAMPLE_BYTES : Number.POSITIVE_INFINITY);

export async function* fingerprinted(chunks: AsyncIterable<Buffer>, fingerprint: Fingerprint): AsyncIterable<Buffer> {
  for await (const chunk of chunks) {
    fingerprint.add(chunk);
    yield chunk;
  }
}

/** Is told the line of every row in turn, and keeps those that were asked for. */
export class LineFinder {
  private readonly wanted: Set<number>;
  private readonly found = new Map<number, number>();
  private row = 0;

  constructor(private readonly rows: number[]) {
    this.wanted = new Set(rows);
  }

  get done(): boolean {
    return this.found.size === this.wanted.size;
  }

  add(line: number): void {
    if (this.wanted.has(this.row)) this.found.set(this.row, line);
    this.row++;
  }

  lines(): (number | undefined)[] {
    return this.rows.map((row) => this.found.get(row));
  }
}

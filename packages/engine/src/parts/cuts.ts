import type { ByteRange } from '#core/ports/objects.ts';
import type { Part } from '#core/ports/part-engine.ts';

/*
 * Text is cut only where a record is known to begin. At the start of a line a parser is in one of two states: between
 * records, or inside one, as within quotes. A task cannot know which of them holds where its range begins, so it
 * reports what follows from each. The state is known under the header, and each report then gives the next one.
 */

/** A line at which a record begins. */
export interface Cut {
  offset: number;
  /** How many of its range's lines come before it. */
  linesBefore: number;
}

export interface Passage {
  /** The first in the range, if there is any. */
  cut?: Cut;
  endsInside: boolean;
}

/** About the lines that start in a range. */
export interface RangeReport {
  lines: number;
  fromBetween: Passage;
  fromInside: Passage;
  /** A line is too long to be read, so nothing is known of what follows. */
  endless?: boolean;
}

export function evenRanges({ start, end }: ByteRange, mostBytes: number): ByteRange[] {
  const count = Math.ceil((end - start) / mostBytes);
  const edge = (n: number) => start + Math.floor(((end - start) / count) * n);
  return Array.from({ length: count }, (_, n) => ({ start: edge(n), end: n === count - 1 ? end : edge(n + 1) }));
}

/** Parts that cover `records`, which begin on `line`. None begins after `latestCut`. */
export function chainParts(records: ByteRange & { line: number }, reports: RangeReport[], latestCut: number): Part[] {
  const starts = [{ start: records.start, line: records.line }];
  let { line } = records;
  let inside = false;
  for (const [n, report] of reports.entries()) {
    const { cut, endsInside }: Passage = inside ? report.fromInside : report.fromBetween;
    if (cut && n > 0 && cut.offset <= latestCut) starts.push({ start: cut.offset, line: line + cut.linesBefore });
    if (report.endless) break;
    line += report.lines;
    inside = endsInside;
  }
  return starts.map((part, n) => ({ ...part, end: starts[n + 1]?.start ?? records.end }));
}

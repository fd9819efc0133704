import { chunks, sum } from '../../collections.ts';
import { byPartition } from '../../query/staging.ts';
import type { TableFile } from '../../query/table-contents.ts';
import { packWithin } from '../tasks.ts';
import type { SourceShare } from './stage-task.ts';

/** In the order in which one task would read them all. Even with no files there is one, which tells the columns. */
export function packSource(whole: SourceShare, taskBytes: number): SourceShare[] {
  const packs = packWithin(byPartition(whole.files).flat(), taskBytes);
  return packs.length > 0 ? sharesOf(whole, packs) : [whole];
}

/** Up to this many shares, in order: of its files, or of the rows of its one file. */
export function divideSource(whole: SourceShare, ways: number): SourceShare[] {
  const { files } = whole;
  if (files.length > 1) return sharesOf(whole, chunks(files, Math.ceil(files.length / ways)));
  const { start, end } = whole.rows ?? { start: 0, end: files[0]?.kind === 'output' ? (files[0].rows ?? 0) : 0 };
  if (end - start < ways) return [whole];
  const boundary = (place: number) => start + Math.floor(((end - start) * place) / ways);
  return Array.from({ length: ways }, (_, place) => ({
    ...whole,
    rows: { start: boundary(place), end: boundary(place + 1) },
  }));
}

function sharesOf(whole: SourceShare, packs: TableFile[][]): SourceShare[] {
  let next = whole.before ?? { files: 0, rows: 0 };
  return packs.map((files) => {
    const before = next;
    next = { files: before.files + files.length, rows: before.rows + sum(files, ({ rows = 0 }) => rows) };
    return { ...whole, files, before };
  });
}

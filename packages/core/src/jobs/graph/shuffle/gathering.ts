import type { JobNode } from '../../../graph/job-nodes.ts';
import type { JoinType } from '../../../graph/table-nodes.ts';

/** Which of a node's input rows must be in one task: those that agree in its key, all of them, or any that come. */
export type Gathering = 'key' | 'all' | 'any';

/** None for a node that takes each row where it already is. */
export function gatheringOf(node: JobNode): Gathering | undefined {
  if (takesRowsWhole(node)) return 'all';
  if (node.kind === 'aggregate') return node.groupBy?.length ? 'key' : 'all';
  // Without `values`, its columns depend on all its rows.
  if (node.kind === 'pivot') return node.groupBy?.length && node.values ? 'key' : 'all';
  if (node.kind === 'join' || node.kind === 'dropDuplicates') return 'key';
  if (node.kind === 'target' && node.mode === 'upsert') return 'key';
  return node.kind === 'union' ? 'any' : undefined;
}

/** It needs all its rows in one place, and no task can reduce them beforehand. */
export const takesRowsWhole = (node: JobNode): boolean =>
  node.kind === 'sql' || node.kind === 'quality' || (node.kind === 'mask' && node.per === 'column');

export const sumsUp = ({ kind }: JobNode): boolean => kind === 'aggregate' || kind === 'pivot';

/** The edges of a join that several tasks may each read whole, as none of their rows comes out by itself. */
export const SHAREABLE_EDGES: Record<JoinType, number[]> = {
  inner: [1, 0],
  left: [1],
  semi: [1],
  anti: [1],
  right: [0],
  full: [],
};

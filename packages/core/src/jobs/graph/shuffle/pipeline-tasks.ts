import { sum } from '../../../collections.ts';
import type { JobNode, JobNodes } from '../../../graph/job-nodes.ts';
import { randomId } from '../../../ids.ts';
import type { PipelineTask } from '../stage-task.ts';
import { bucketsFor, pieceBytesFor } from './cut-stage.ts';
import { checkFitsWorker, checkPieces } from './limits.ts';
import { type Delivery, deliveredBytes, piecesOf, segmentsOf } from './pieces.ts';
import { anyShares, type Share, shareBytes, shareOut } from './share-out.ts';
import type { Waiting } from './shuffle.ts';

export interface Planned {
  tasks: PipelineTask[];
  waiting: Waiting[];
}

export interface Room {
  nodes: JobNodes;
  taskBytes: number;
  maxBytes: number;
}

/** The deliveries that tasks divide among them, by edge. The others are small sides of joins, which each reads whole. */
export const atHead = ({ pipeline }: PipelineTask): Delivery[] =>
  pipeline.received.filter(({ node }) => node === pipeline.head);

export const sharedBytes = (task: PipelineTask): number =>
  deliveredBytes(task.pipeline.received) - deliveredBytes(atHead(task));

export const shareOf = (task: PipelineTask): Share => ({
  sides: atHead(task).map(piecesOf),
  joinAs: task.pipeline.joinAs,
});

/** A task like this one, with other rows at its head. */
export function withShare(task: PipelineTask, { sides, joinAs }: Share): PipelineTask {
  const { pipeline } = task;
  const received = pipeline.received.map((delivery) => {
    const place = atHead(task).indexOf(delivery);
    return place < 0 ? delivery : { ...delivery, segments: segmentsOf(sides[place] ?? []) };
  });
  return { ...task, id: randomId(), pipeline: { ...pipeline, received, joinAs } };
}

/** Divides the work of a pipeline whose head gathers rows. */
export function dividePipeline(
  whole: PipelineTask,
  { nodes, taskBytes, maxBytes }: Room,
  isRegrouped = false,
): Planned {
  const { head } = whole.pipeline;
  const node = nodes[head] as JobNode;
  const all = shareOf(whole);
  checkPieces(
    head,
    sum(all.sides, ({ length }) => length),
    shareBytes(all),
  );
  const { ready, crowded } = shareOut(node, all, taskBytes, isRegrouped);
  for (const share of ready) if (!share.joinAs) checkFitsWorker(head, node, shareBytes(share), maxBytes);

  const planned: Planned = { tasks: ready.map((share) => withShare(whole, share)), waiting: [] };
  for (const bucket of crowded) {
    const id = randomId();
    planned.waiting.push({ id, task: withShare(whole, { ...bucket, sides: [] }), taskBytes });
    planned.tasks.push(...regroupTasks(whole, bucket, id, taskBytes));
  }
  return planned;
}

function regroupTasks(whole: PipelineTask, bucket: Share, waiting: string, taskBytes: number): PipelineTask[] {
  const sizes = { buckets: bucketsFor(shareBytes(bucket), taskBytes), pieceBytes: pieceBytesFor(taskBytes) };
  // Rows are regrouped once, and once more after each split.
  const regroup = { salt: (whole.splits ?? 0) + 1 };
  return anyShares(bucket, taskBytes).map((share) => {
    const task = withShare(whole, share);
    const received = atHead(task).filter(({ segments }) => segments.length > 0);
    const sends = received.map(({ node, edge }) => ({ node, edge, ...sizes }));
    return { ...task, pipeline: { head: task.pipeline.head, nodes: [], received, sends, regroup, waiting } };
  });
}

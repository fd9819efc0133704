import type { JobNode } from '../../../graph/job-nodes.ts';
import { randomId } from '../../../ids.ts';
import type { Inlet } from '../../../ports/pipeline.ts';
import { type GraphState, outputsOf, type StagePlan } from '../graph-state.ts';
import { packSource } from '../source-shares.ts';
import { inputBytes, isPipelineTask, type PipelineTask } from '../stage-task.ts';
import { cutStage, type PipelinePlan } from './cut-stage.ts';
import { dividePipeline, type Planned, type Room } from './divide-pipeline.ts';
import { type Delivery, deliveredBytes, isAt } from './pieces.ts';
import { sharedBytes } from './pipeline-tasks.ts';
import type { Shuffle } from './shuffle.ts';

/** Once all of a stage's tasks are done, adds those that can follow. When there are none, the stage is done. */
export function advanceShuffle(state: GraphState, stage: StagePlan, maxBytes: number): void {
  const { shuffle } = stage;
  if (!shuffle) return;
  const room = { nodes: state.job.nodes, taskBytes: shuffle.taskBytes, maxBytes };
  const done = stage.tasks.filter(isPipelineTask);
  const sentBy = (wanted: (task: PipelineTask) => boolean) =>
    outputsOf(state, { tasks: done.filter(wanted) }).flatMap(({ sent = [] }) => sent);

  const regrouped = shuffle.waiting.map(({ id, task, taskBytes, passes }) => {
    const sent = sentBy(({ pipeline }) => pipeline.waiting === id);
    const received = task.pipeline.received.map((own) => merged([own, ...sent], own) as Delivery);
    return dividePipeline({ ...task, pipeline: { ...task.pipeline, received } }, { ...room, taskBytes }, passes);
  });

  const isFinished = ({ pipeline }: PipelineTask) =>
    shuffle.waiting.every(({ task }) => task.pipeline.head !== pipeline.head);
  const sent = sentBy((task) => !task.pipeline.pass && isFinished(task));
  const ready = readyPlans(room, shuffle, sent).filter(
    ({ nodes }) => !done.some(({ pipeline }) => pipeline.head === nodes[0]),
  );

  const planned = [...regrouped, ...ready.map((plan) => startPipeline(room, shuffle, plan, sent))];
  stage.tasks = [...stage.tasks, ...planned.flatMap(({ tasks }) => tasks)];
  shuffle.waiting = planned.flatMap(({ waiting }) => waiting);
}

function merged(deliveries: Delivery[], inlet: Inlet): Delivery | undefined {
  const own = deliveries.filter((delivery) => isAt(inlet, delivery));
  return own[0] && { ...own[0], segments: own.flatMap(({ segments }) => segments) };
}

function readyPlans({ nodes, taskBytes }: Room, { whole }: Shuffle, sent: Delivery[]): PipelinePlan[] {
  const plans = cutStage(nodes, whole.targets, {
    taskBytes,
    ofSource: (node) => inputBytes(whole.inputs.filter(([source]) => source === node)),
    atInlet(inlet) {
      const delivery = merged(sent, inlet);
      return delivery && deliveredBytes([delivery]);
    },
  });
  return plans.filter(({ inlets }) => inlets.every((inlet) => sent.some((delivery) => isAt(inlet, delivery))));
}

function startPipeline(
  room: Room,
  { whole, startedAt }: Shuffle,
  { nodes, inlets, sends }: PipelinePlan,
  sent: Delivery[],
): Planned {
  const [head] = nodes;
  const node = room.nodes[head] as JobNode;
  const received = inlets.flatMap((inlet) => merged(sent, inlet) ?? []);
  const joinAs = node.kind === 'join' ? (node.type ?? 'inner') : undefined;
  const task: PipelineTask = {
    ...whole,
    inputs: [],
    pipeline: { head, nodes, received, sends, joinAs, time: startedAt },
  };
  const taskBytes = room.taskBytes - sharedBytes(task);
  const input = new Map(whole.inputs).get(head);
  if (!input) return dividePipeline(task, { ...room, taskBytes });

  const tasks = packSource(input, taskBytes).map((share): PipelineTask => {
    return { ...task, id: randomId(), inputs: [[head, share]] };
  });
  return { tasks, waiting: [] };
}

import type { JobNode } from '../../../graph/job-nodes.ts';
import { randomId } from '../../../ids.ts';
import type { Inlet } from '../../../ports/stage-part.ts';
import { type GraphState, outputsOf, type StagePlan } from '../graph-state.ts';
import { packSource } from '../source-shares.ts';
import { inputBytes, isPartTask, type PartTask, type StageTask } from '../stage-task.ts';
import { cutStage, type Part } from './cut-stage.ts';
import { dividePart, type Planned, type Room, sharedBytes } from './part-tasks.ts';
import { type Delivery, deliveredBytes, isAt } from './pieces.ts';
import type { Shuffle } from './shuffle.ts';

/** Once all of a stage's tasks are done, adds those that can follow. When there are none, the stage is done. */
export function advanceShuffle(state: GraphState, stage: StagePlan, maxBytes: number): void {
  const { shuffle } = stage;
  if (!shuffle) return;
  const room = { nodes: state.job.nodes, taskBytes: shuffle.taskBytes, maxBytes };
  const done = stage.tasks.filter(isPartTask);
  const sentBy = (wanted: (task: PartTask) => boolean) =>
    outputsOf(state, { tasks: done.filter(wanted) }).flatMap(({ sent = [] }) => sent);

  const regrouped = shuffle.waiting.map(({ id, task, taskBytes }) => {
    const sent = sentBy(({ part }) => part.waiting === id);
    const received = task.part.received.map((own) => merged([own, ...sent], own) as Delivery);
    return dividePart({ ...task, part: { ...task.part, received } }, { ...room, taskBytes }, true);
  });

  const isFinished = ({ part }: PartTask) => shuffle.waiting.every(({ task }) => task.part.head !== part.head);
  const sent = sentBy((task) => !task.part.regroup && isFinished(task));
  const ready = readyParts(room, shuffle, sent).filter(({ nodes }) => !done.some(({ part }) => part.head === nodes[0]));

  const planned = [...regrouped, ...ready.map((part) => startPart(room, shuffle.whole, part, sent))];
  stage.tasks = [...stage.tasks, ...planned.flatMap(({ tasks }) => tasks)];
  shuffle.waiting = planned.flatMap(({ waiting }) => waiting);
}

function merged(deliveries: Delivery[], inlet: Inlet): Delivery | undefined {
  const own = deliveries.filter((delivery) => isAt(inlet, delivery));
  return own[0] && { ...own[0], segments: own.flatMap(({ segments }) => segments) };
}

function readyParts({ nodes, taskBytes }: Room, { whole }: Shuffle, sent: Delivery[]): Part[] {
  const parts = cutStage(nodes, whole.targets, {
    taskBytes,
    ofSource: (node) => inputBytes(whole.inputs.filter(([source]) => source === node)),
    atInlet(inlet) {
      const delivery = merged(sent, inlet);
      return delivery && deliveredBytes([delivery]);
    },
  });
  return parts.filter(({ inlets }) => inlets.every((inlet) => sent.some((delivery) => isAt(inlet, delivery))));
}

function startPart(room: Room, whole: StageTask, { nodes, inlets, sends }: Part, sent: Delivery[]): Planned {
  const [head] = nodes;
  const node = room.nodes[head] as JobNode;
  const received = inlets.flatMap((inlet) => merged(sent, inlet) ?? []);
  const joinAs = node.kind === 'join' ? (node.type ?? 'inner') : undefined;
  const task: PartTask = { ...whole, inputs: [], part: { head, nodes, received, sends, joinAs } };
  const taskBytes = room.taskBytes - sharedBytes(task);
  const input = new Map(whole.inputs).get(head);
  if (!input) return dividePart(task, { ...room, taskBytes });

  const tasks = packSource(input, taskBytes).map((share): PartTask => {
    return { ...task, id: randomId(), inputs: [[head, share]] };
  });
  return { tasks, waiting: [] };
}

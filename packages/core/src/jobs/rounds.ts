import { collect } from '../collections.ts';
import { concurrently } from '../concurrently.ts';
import { MasticError } from '../errors.ts';
import { randomId } from '../ids.ts';
import { runFolder } from '../layout.ts';
import type { Objects } from '../ports/objects.ts';
import { type NextStep, RUN_LIMITS, type RunRef, type ShardRef } from '../ports/runner.ts';
import { readDocument, writeDocument } from '../store/documents.ts';
import { bytesOf, type RoundContext, type Task, type TaskResult } from './tasks.ts';

/** What a task costs before it reads a byte, so that many small tasks spread out too. */
const TASK_OVERHEAD_BYTES = 1024 * 1024;

export interface Shard {
  context: RoundContext;
  tasks: Task[];
}

const roundFolder = (run: RunRef, round: string): string => `${runFolder(run.runId)}${round}/`;
const shardKey = ({ run, round, shard }: ShardRef): string => `${roundFolder(run, round)}shard-${shard}.json.gz`;
const stateKey = (run: RunRef, round: string): string => `${roundFolder(run, round)}state.json.gz`;
const resultsFolder = (run: RunRef, round: string): string => `${roundFolder(run, round)}results/`;

/** Stores a round under a name of its own, so that a step that runs twice overwrites nothing. */
export async function storeRound(
  objects: Objects,
  run: RunRef,
  state: { rounds: number },
  { context, tasks }: Shard,
): Promise<NextStep> {
  if (state.rounds >= RUN_LIMITS.rounds) {
    throw new MasticError(`The run still had ${tasks.length} tasks to do after ${state.rounds} rounds.`);
  }
  const round = `${state.rounds + 1}-${randomId()}`;
  const shards = spread(tasks);
  await Promise.all([
    writeDocument(objects, stateKey(run, round), { ...state, rounds: state.rounds + 1 }),
    concurrently([...shards.entries()], ([shard, own]) =>
      writeDocument(objects, shardKey({ run, round, shard }), { context, tasks: own } satisfies Shard),
    ),
  ]);
  return { kind: 'transform', run, round, shards: [...shards.keys()] };
}

/** Largest first, each to the lightest shard. */
function spread(tasks: Task[]): Task[][] {
  const shards = Array.from({ length: Math.min(tasks.length, RUN_LIMITS.shards) }, () => ({
    weight: 0,
    tasks: [] as Task[],
  }));
  const weighed = tasks.map((task) => ({ task, weight: bytesOf(task) + TASK_OVERHEAD_BYTES }));
  for (const { task, weight } of weighed.sort((a, b) => b.weight - a.weight)) {
    const lightest = shards.reduce((a, b) => (b.weight < a.weight ? b : a));
    lightest.tasks.push(task);
    lightest.weight += weight;
  }
  return shards.map((shard) => shard.tasks);
}

export const readShard = (objects: Objects, ref: ShardRef): Promise<Shard> => readDocument(objects, shardKey(ref));

export const storeResults = (objects: Objects, { run, round, shard }: ShardRef, results: TaskResult[]): Promise<void> =>
  writeDocument(objects, `${resultsFolder(run, round)}${shard}-${randomId()}.json.gz`, results);

/** Takes one attempt's results for each shard, however many times it ran. */
export async function readRound<State>(
  objects: Objects,
  run: RunRef,
  round: string,
): Promise<{ state: State; results: TaskResult[] }> {
  const folder = resultsFolder(run, round);
  const attempts = await collect(objects.list(folder));
  const ofShard = new Map(attempts.map(({ key }) => [Number.parseInt(key.slice(folder.length), 10), key]));
  const keys = [...ofShard].sort(([a], [b]) => a - b).map(([, key]) => key);
  const results = await concurrently(keys, (key) => readDocument<TaskResult[]>(objects, key));
  return { state: await readDocument<State>(objects, stateKey(run, round)), results: results.flat() };
}

/** Only for a run that has ended: until then its folder may hold committed output. */
export async function deleteRunFolder(objects: Objects, runId: string): Promise<void> {
  const keys = (await collect(objects.list(runFolder(runId)))).map(({ key }) => key);
  if (keys.length > 0) await objects.delete(keys);
}

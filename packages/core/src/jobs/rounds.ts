import { collect, sum } from '../collections.ts';
import { concurrently } from '../concurrently.ts';
import { MasticError } from '../errors.ts';
import { randomId } from '../ids.ts';
import { runFolder } from '../layout.ts';
import type { Objects } from '../ports/objects.ts';
import { type NextStep, RUN_LIMITS, type RunRef, type ShardRef } from '../ports/runner.ts';
import { readDocument, writeDocument } from '../store/documents.ts';
import type { Usage } from './runs.ts';
import { bytesOf, type RoundContext, type Task, type TaskResult } from './tasks.ts';

/** What a task costs before it reads a byte, so that many small tasks spread out too. */
const TASK_OVERHEAD_BYTES = 1024 * 1024;

/** What every run carries from one round to the next. */
export interface RunState {
  usage: Usage;
}

export const NO_USAGE: Usage = { rounds: 0, shards: 0, tasks: 0, workerMs: 0, bytesRead: 0, bytesWritten: 0 };

interface ShardResults {
  results: TaskResult[];
  ms: number;
}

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
  state: RunState,
  { context, tasks }: Shard,
): Promise<NextStep> {
  const { rounds } = state.usage;
  if (rounds >= RUN_LIMITS.rounds) {
    throw new MasticError(`The run still had ${tasks.length} tasks to do after ${rounds} rounds.`);
  }
  const round = `${rounds + 1}-${randomId()}`;
  const shards = spread(tasks);
  await Promise.all([
    writeDocument(objects, stateKey(run, round), state),
    concurrently([...shards.entries()], ([shard, own]) =>
      writeDocument(objects, shardKey({ run, round, shard }), { context, tasks: own } satisfies Shard),
    ),
  ]);
  return {
    kind: 'transform',
    run,
    round,
    shards: [...shards.keys()],
    worker: context.graph?.script ? 'script' : 'engine',
  };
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

export const storeResults = (objects: Objects, { run, round, shard }: ShardRef, results: ShardResults): Promise<void> =>
  writeDocument(objects, `${resultsFolder(run, round)}${shard}-${randomId()}.json.gz`, results);

/** Takes one attempt's results for each shard, however many times it ran. */
export async function readRound<State extends RunState>(
  objects: Objects,
  run: RunRef,
  round: string,
): Promise<{ state: State; results: TaskResult[] }> {
  const folder = resultsFolder(run, round);
  const attempts = await collect(objects.list(folder));
  const ofShard = new Map(attempts.map(({ key }) => [Number.parseInt(key.slice(folder.length), 10), key]));
  const keys = [...ofShard].sort(([a], [b]) => a - b).map(([, key]) => key);
  const shards = await concurrently(keys, (key) => readDocument<ShardResults>(objects, key));
  const state = await readDocument<State>(objects, stateKey(run, round));
  const results = shards.flatMap((shard) => shard.results);
  const { usage } = state;
  state.usage = {
    rounds: usage.rounds + 1,
    shards: usage.shards + shards.length,
    tasks: usage.tasks + results.length,
    workerMs: usage.workerMs + Math.round(sum(shards, ({ ms }) => ms)),
    bytesRead: usage.bytesRead + sum(results, ({ bytesRead }) => bytesRead),
    bytesWritten: usage.bytesWritten + sum(results, ({ bytesWritten }) => bytesWritten),
  };
  return { state, results };
}

/** Only for a run that has ended: until then its folder may hold committed output. */
export async function deleteRunFolder(objects: Objects, runId: string): Promise<void> {
  const keys = (await collect(objects.list(runFolder(runId)))).map(({ key }) => key);
  if (keys.length > 0) await objects.delete(keys);
}

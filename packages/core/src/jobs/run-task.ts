import { someOf, sum } from '../collections.ts';
import { concurrently } from '../concurrently.ts';
import { inputFile, inWorkspace, readUnchanged } from '../crawler/input-files.ts';
import { MasticError, messageOf } from '../errors.ts';
import { randomId } from '../ids.ts';
import { stagedKey } from '../layout.ts';
import type { Engine, InputFile, RowCounts } from '../ports/engine.ts';
import type { Objects, Workspace } from '../ports/objects.ts';
import { type OriginRows, pinFirst, type StagedFile } from '../targets/outputs.ts';
import type { ConvertTask, InspectTask, RewriteTask, RoundContext, Task, TaskResult } from './tasks.ts';

interface Worker {
  objects: Objects;
  engine: Engine;
  runId: string;
  context: RoundContext;
}

type Bench = Worker & { workspace: Workspace };

export function runTask(worker: Worker, task: Task): Promise<TaskResult> {
  return inWorkspace(worker.objects, async (workspace) => {
    const bench = { ...worker, workspace };
    if (task.kind === 'rewrite') return rewrite(bench, task);
    try {
      return await (task.kind === 'inspect' ? inspect(bench, task) : convert(bench, task));
    } catch (error) {
      if (error instanceof MasticError) throw error;
      const keys = someOf(task.files.map(({ object }) => object.key));
      throw new Error(`While reading ${keys}: ${messageOf(error)}`, { cause: error });
    }
  });
}

/** The engine reads one file after another, so they are fetched together first. */
const fetchAll = (files: InputFile[]) => concurrently(files, (file) => file.path());

/** The engine answers in the order it was asked. */
function byKey<Answer>(files: InputFile[], answers: Answer[]): [string, Answer][] {
  return files.map(({ key }, n) => {
    const answer = answers[n];
    if (answer === undefined) throw new Error(`The engine gave no answer for ${key}.`);
    return [key, answer];
  });
}

async function inspect({ objects, engine, workspace }: Bench, task: InspectTask): Promise<TaskResult> {
  const files = task.files.map((file) => inputFile(objects, workspace, file));
  const outcome = await readUnchanged(objects, workspace, task.files, async () => {
    await fetchAll(files);
    return engine.inspect({ files, depth: 'whole', workDir: workspace.dir });
  });
  return outcome.kind === 'changed' ? outcome : { kind: 'inspected', files: byKey(files, outcome.result) };
}

async function convert(bench: Bench, task: ConvertTask): Promise<TaskResult> {
  const { objects, engine, workspace, context } = bench;
  const { schema } = context;
  if (!schema) throw new Error('A conversion was planned without a schema.');
  const files = task.files.map((file) => ({
    ...inputFile(objects, workspace, file),
    origin: file.origin,
    shape: file.shape,
  }));
  const outcome = await readUnchanged(objects, workspace, task.files, async () => {
    await fetchAll(files);
    return engine.convert({ files, schema, write: task.write, workDir: workspace.dir });
  });
  if (outcome.kind === 'changed') return outcome;

  const { files: conversions, rowsPath, rejectsPath } = outcome.result;
  const origins = (count: keyof RowCounts): OriginRows[] =>
    files.flatMap(({ origin }, n): OriginRows[] => {
      const conversion = conversions[n];
      return conversion?.kind === 'converted' && conversion.counts[count] > 0
        ? [[origin, conversion.counts[count]]]
        : [];
    });
  return {
    kind: 'converted',
    files: byKey(files, conversions),
    rows: task.write ? await stage(bench, rowsPath, origins('rows')) : undefined,
    rejects: await stage(bench, rejectsPath, origins('rejected')),
  };
}

async function rewrite(
  bench: Bench,
  { id, places, keep, from: version, mayBePurged }: RewriteTask,
): Promise<TaskResult> {
  const { engine, workspace, context } = bench;
  const path = await pinFirst(workspace, places);
  if (!path && mayBePurged) return { kind: 'rewritten', id };
  if (!path) throw new MasticError(`${places[0]} is missing from the lake. Put it back, then run \`mastic sync\`.`);

  const from = context.earlierSchemas?.find(([earlier]) => earlier === version)?.[1];
  const migrate = from && context.schema && { from, to: context.schema };
  const written = await engine.rewrite({
    path,
    origins: keep.map(([origin]) => origin),
    migrate,
    workDir: workspace.dir,
  });
  const expected = sum(keep, ([, rows]) => rows);
  if (written.rows !== expected && !mayBePurged) {
    throw new MasticError(`${places[0]} has ${written.rows} of the ${expected} rows that the manifest lists for it.`);
  }
  return { kind: 'rewritten', id, file: await stage(bench, written.path, keep) };
}

async function stage(bench: Bench, path: string | undefined, origins: OriginRows[]): Promise<StagedFile | undefined> {
  if (origins.length === 0) return undefined;
  if (!path) throw new Error('The engine counted rows but wrote no file.');
  const id = randomId();
  const key = stagedKey(bench.runId, id);
  await bench.workspace.store(path, key);
  const stored = await bench.objects.stat(key);
  if (!stored) throw new Error(`${key} was removed as soon as it was written.`);
  return { id, bytes: stored.size, rows: sum(origins, ([, rows]) => rows), origins };
}

import { sum, unique } from '../../collections.ts';
import { concurrently } from '../../concurrently.ts';
import { MasticError } from '../../errors.ts';
import { layoutOf } from '../../graph/endpoints.ts';
import type { GraphRun, WrittenFile } from '../../ports/graph-engine.ts';
import { sourceFiles } from '../../quality/source-files.ts';
import { Staging, type StagingPlace } from '../../query/staging.ts';
import { type Bench, stageOutput } from '../bench.ts';
import type { GraphContext, StageOutput, StageTask, TaskAnswer } from '../tasks.ts';

/** Hands the engine a graph with its sources' files and its script. */
export async function openGraph(
  { objects, engine, workspace, maxBytes, signal, reach }: Omit<StagingPlace, 'skipGone'> & Pick<Bench, 'signal'>,
  { sources, script, ...graph }: GraphContext,
  own: StageTask['inputs'],
): Promise<{ run: GraphRun; staging: Staging }> {
  const staging = new Staging({ objects, engine, workspace, maxBytes, reach, skipGone: false });
  const given = new Map(own);
  const inputs = new Map(
    sources.map(([node, contents]) => {
      const { files = contents.files, ...selection } = given.get(node) ?? {};
      return [node, { ...staging.open({ ...contents, files }), ...selection }];
    }),
  );
  const scriptPath = script && (await workspace.pin(script));
  if (script && !scriptPath)
    throw new MasticError(`The job's script, ${script}, is missing from the lake. Run \`mastic apply\`.`);
  return { run: { ...graph, inputs, scriptPath, workDir: workspace.dir, signal }, staging };
}

export async function runStage(bench: Bench, { id, targets, origin, inputs }: StageTask): Promise<TaskAnswer> {
  const { graph } = bench.context;
  if (!graph) throw new Error('A stage was planned without its graph.');
  const { run, staging } = await openGraph(bench, graph, inputs);
  const answer = await bench.engine.runStage({ ...run, targets, origin, findFiles: sourceFiles(bench.objects) });
  bench.bytesRead = sum(staging.staged, ({ bytes }) => bytes);
  if (answer.kind === 'failed') return { kind: 'staged', id, answer };

  const written: StageOutput['targets'] = [];
  for (const [name, { files, ...columns }] of answer.targets) {
    const node = graph.nodes[name];
    const layout = node?.kind === 'target' ? layoutOf(node) : undefined;
    const store = async ({ path, origins, partition }: WrittenFile) => {
      const file = await stageOutput(bench, path, origins, layout);
      return file ? [{ ...file, partition }] : [];
    };
    written.push([name, { ...columns, files: (await concurrently(files, store)).flat() }]);
  }
  const own = new Set(inputs.flatMap(([, { files }]) => files));
  const output: StageOutput = {
    nodes: answer.nodes,
    targets: written,
    rejects: await stageOutput(bench, answer.rejects?.path, answer.rejects?.origins ?? []),
    origins: unique(staging.staged.filter((file) => own.has(file)).flatMap(({ origins }) => origins)),
  };
  return { kind: 'staged', id, answer: { kind: 'done', ...output, log: answer.log, evaluations: answer.evaluations } };
}

import { allJobs } from '../jobs/graph/stored-job.ts';
import type { Lake } from '../lake.ts';
import { PATHS } from '../layout.ts';
import { untilCommitted } from '../store/until-committed.ts';
import { API_KINDS, titleOf } from './api-definitions.ts';
import { type Planner, planDefinitions } from './apply-definitions.ts';
import { placesOf } from './beside-api.ts';
import { withEdits } from './console-edits.ts';
import { type Layers, latestChange, readLayers, writeLayers } from './layers.ts';
import { DefinitionError } from './parse-definitions.ts';
import type { Step } from './steps.ts';

/** The steps for the table behind a job's `path` source. */
const PATH_STEP = new RegExp(`^(?:crawler|settings of) (${PATHS}\\..+)$`);

export interface LayerChange {
  layers: Layers;
  /** The jobs whose nodes are to be checked. */
  jobs: string[];
  /** What a deletion that was cut short may have left in the lake. */
  leftover?: string;
}

/**
 * Changes the Glue API's or the console's definitions, and makes the lake match. It is planned as `apply` would plan
 * it, and changes nothing if that finds a fault. `decide` is asked again if another change comes first.
 */
export async function changeLayers(planner: Planner, decide: (layers: Layers) => LayerChange): Promise<Step[]> {
  const { lake } = planner;
  let applied: Step[] = [];
  await untilCommitted(async () => {
    const before = await readLayers(lake);
    const { layers, jobs, leftover = '' } = decide(before);
    const steps = await planLayers(planner, layers, jobs);
    const change = await writeLayers(lake, before, layers);
    if (change === false) return false;
    const titles = [...titlesIn(before), ...titlesIn(layers), leftover];
    await carryOut(lake, steps, titles);
    await catchUp(planner, change, titles);
    applied = steps;
    return true;
  });
  return applied;
}

/** The steps of one change may have landed on top of a later one's. Then the lake is made to match again. */
export async function catchUp(planner: Planner, change: string | undefined, titles: string[]): Promise<void> {
  const { lake } = planner;
  if ((await latestChange(lake)) === change) return;
  const layers = await readLayers(lake);
  const known = [...titles, ...titlesIn(layers)];
  await carryOut(lake, await planLayers(planner, layers, []), known);
  await catchUp(planner, layers.read?.value.change, known);
}

export function titlesIn({ file, made, edits }: Layers): string[] {
  const definitions = withEdits(file, edits);
  const declared = API_KINDS.flatMap((kind) =>
    [...placesOf(definitions, kind).keys()].map((name) => titleOf({ kind, name })),
  );
  return [...declared, ...made.map(titleOf)];
}

export function planLayers(planner: Planner, layers: Layers, jobs: string[]): Promise<Step[]> {
  return planDefinitions(
    { ...planner, scripts: layers.scripts, ruleFiles: new Map(), readSchemaFile: async () => '', beside: layers, jobs },
    {
      definitions: layers.file,
      errorAt: (path, problem) => new DefinitionError(`mastic.yaml, ${path.slice(0, 2).join('.')}: ${problem}`),
    },
  );
}

/** Whatever is no definition, such as a table's settings, is left to `apply`. */
async function carryOut(lake: Lake, steps: Step[], titles: string[]): Promise<void> {
  const known = new Set(titles);
  for (const step of steps) if (known.has(step.what) || (await isDueForPath(lake, step))) await step.apply();
}

/** Jobs of several owners may share a path's table. */
async function isDueForPath(lake: Lake, { action, what }: Step): Promise<boolean> {
  const table = PATH_STEP.exec(what)?.[1];
  if (!table) return false;
  return action !== 'remove' || !(await allJobs(lake)).some(({ reads }) => reads.includes(table));
}

import pLimit from 'p-limit';
import {
  type ApiDefinition,
  allApiDefinitions,
  apiDefinitions,
  appliedFile,
  titleOf,
} from '#core/definitions/api-definitions.ts';
import { planDefinitions } from '#core/definitions/apply-definitions.ts';
import { Definitions } from '#core/definitions/definitions.ts';
import { DefinitionError, type DefinitionFile } from '#core/definitions/parse-definitions.ts';
import type { Step } from '#core/definitions/steps.ts';
import { allJobs } from '#core/jobs/graph/stored-job.ts';
import type { Lake } from '#core/lake.ts';
import { PATHS } from '#core/layout.ts';
import { update } from '#core/store/changes.ts';
import { sameWhenStored } from '#core/store/format.ts';
import { untilCommitted } from '#core/store/until-committed.ts';
import type { Backend } from '../../context.ts';
import { assembleWorkflows } from './assemble-workflows.ts';

/** The steps for the table behind a job's `path` source. */
const PATH_STEP = new RegExp(`^(?:crawler|settings of) (${PATHS}\\..+)$`);

/** Each change is checked beside all the others, so they take turns. */
export const inTurn = pLimit(1);

export const appliedDefinitions = async (lake: Lake): Promise<Definitions> =>
  (await lake.store.value(appliedFile)) ?? Definitions.parse({});

/**
 * Stores one of the API's definitions, or with no `next` removes it, and makes the lake match. It is planned as `apply`
 * would plan it, and changes nothing if that finds a fault. Call it `inTurn`.
 */
export async function changeDefinition(backend: Backend, title: string, next?: ApiDefinition): Promise<void> {
  const { lake } = backend;
  const [before, definitions] = await Promise.all([allApiDefinitions(lake), appliedDefinitions(lake)]);
  const others = before.filter((thing) => titleOf(thing) !== title);
  const made = assembleWorkflows(next ? [...others, next] : others, definitions);
  const changed = made.filter((thing) => !before.some((old) => sameWhenStored(old, thing)));
  const steps = await plan(
    backend,
    definitions,
    made,
    changed.flatMap(({ kind, name }) => (kind === 'job' ? name : [])),
  );

  // The record is there for as long as what it defines, so that `apply` never takes that for the file's.
  for (const thing of changed) await store(lake, titleOf(thing), thing);
  const owned = new Set([...before, ...made].map(titleOf));
  for (const step of steps) if (owned.has(step.what) || (await isDueForPath(lake, step))) await step.apply();
  if (!next) await store(lake, title, undefined);
}

function plan(backend: Backend, definitions: Definitions, made: ApiDefinition[], jobs: string[]): Promise<Step[]> {
  const file: DefinitionFile = {
    definitions,
    errorAt: (path, problem) => new DefinitionError(`mastic.yaml, ${path.slice(0, 2).join('.')}: ${problem}`),
  };
  // The file's scripts and rules were read when it was applied.
  const scripts = new Map(
    Object.entries(definitions.jobs).flatMap(([name, { script, nodes = {} }]) =>
      script === undefined ? [] : [[name, { nodes, source: '', bundle: undefined, lineOf: () => undefined }] as const],
    ),
  );
  const jobsOfFile = Object.entries(definitions.jobs).map(([name, job]) => [
    name,
    scripts.has(name) ? { ...job, nodes: undefined } : job,
  ]);
  return planDefinitions(
    { ...backend, scripts, ruleFiles: new Map(), readSchemaFile: async () => '', api: { made, jobs } },
    { ...file, definitions: { ...definitions, jobs: Object.fromEntries(jobsOfFile) } },
  );
}

/** Jobs of both owners may share a path's table. */
async function isDueForPath(lake: Lake, { action, what }: Step): Promise<boolean> {
  const table = PATH_STEP.exec(what)?.[1];
  if (!table) return false;
  return action !== 'remove' || !(await allJobs(lake)).some(({ reads }) => reads.includes(table));
}

function store({ store }: Lake, title: string, thing: ApiDefinition | undefined): Promise<void> {
  const slot = apiDefinitions.at(title);
  return untilCommitted(async () => store.transact([update(slot, await store.get(slot), thing)]));
}

import { connectionSteps } from '../connections/connection-steps.ts';
import { allJobs } from '../jobs/graph/stored-job.ts';
import type { Lake } from '../lake.ts';
import type { GraphEngine } from '../ports/graph-engine.ts';
import type { Runtime } from '../ports/runtime.ts';
import { resolveRulesets, rulesetSteps, withRules } from '../quality/plan-rulesets.ts';
import { schemaSteps } from '../registry/schema-steps.ts';
import { reviewMasking } from '../sensitive/review-jobs.ts';
import { sameWhenStored } from '../store/format.ts';
import { allTargetFolders } from '../targets/target-folders.ts';
import { triggerSteps } from '../triggers/plan-triggers.ts';
import { type ApiDefinition, allApiDefinitions } from './api-definitions.ts';
import { describingOnly, refusedJobs, withApiDefinitions } from './beside-api.ts';
import { appliedBuckets } from './buckets.ts';
import { checkJobs } from './check-jobs.ts';
import { crawlerSteps } from './crawler-steps.ts';
import { jobSteps } from './job-steps.ts';
import type { DefinitionFile } from './parse-definitions.ts';
import { resolveBuckets, resolveCrawlers } from './resolve-crawlers.ts';
import { type LoadedScript, resolveJobs } from './resolve-jobs.ts';
import { settingSteps } from './setting-steps.ts';
import type { Step } from './steps.ts';

export interface Planning {
  lake: Lake;
  runtime: Runtime;
  /** It checks jobs against their sources' columns, and reads no data. */
  engine: GraphEngine;
  /** By job. */
  scripts: Map<string, LoadedScript>;
  /** The content of each file that a ruleset names. */
  ruleFiles: Map<string, string>;
  /** Reads a file that a schema names. */
  readSchemaFile(path: string): Promise<string>;
  /** For a change through the Glue API: its definitions as they are to be, and the jobs that change. */
  api?: { made: ApiDefinition[]; jobs: string[] };
}

/** Checks the whole file, and changes nothing. What the file no longer has is removed; tables and rows stay. */
export async function planDefinitions(
  { lake, runtime, engine, scripts, ruleFiles, readSchemaFile, api }: Planning,
  written: DefinitionFile,
): Promise<Step[]> {
  const made = api?.made ?? (await allApiDefinitions(lake));
  const file = withApiDefinitions(written, made);
  const crawlers = resolveCrawlers(file, runtime.locate);
  const rulesets = resolveRulesets(file, ruleFiles, runtime.locate);
  const existing = { known: await allTargetFolders(lake), stored: await allJobs(lake) };
  const checked = await checkJobs(
    lake,
    describingOnly(lake, engine, api?.jobs ?? Object.keys(written.definitions.jobs)),
    resolveJobs(file, scripts, runtime.locate, existing).map((job) => withRules(job, rulesets)),
  );
  const paths = checked.flatMap((job) => job.paths);
  const jobs = checked.map(({ job }) => job);
  return [
    ...(await bucketSteps(lake, file)),
    ...(await connectionSteps(lake, file)),
    ...(await rulesetSteps(lake, rulesets)),
    ...(await schemaSteps(lake, file, readSchemaFile)),
    ...(await settingSteps(lake, file, new Map(paths.map(({ crawler, settings }) => [crawler.table, settings])))),
    // Jobs come before crawlers, so that no crawler takes a job's folder for users' files.
    ...(await jobSteps(lake, await reviewMasking(lake, file, checked))),
    ...(await crawlerSteps(lake, [...crawlers, ...paths.map(({ crawler }) => crawler)])),
    ...(await triggerSteps(lake, file, [...jobs, ...refusedJobs(made)], crawlers, runtime.eventRules)),
  ];
}

async function bucketSteps({ store }: Lake, file: DefinitionFile): Promise<Step[]> {
  const buckets = resolveBuckets(file);
  if (sameWhenStored(buckets, (await store.value(appliedBuckets)) ?? {})) return [];
  return [
    {
      action: 'change',
      what: 'buckets',
      apply: () => store.replace(appliedBuckets, buckets),
    },
  ];
}

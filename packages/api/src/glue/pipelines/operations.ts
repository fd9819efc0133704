import { bookmarkOperations } from './bookmarks.ts';
import { classifierOperations } from './classifiers.ts';
import { connectionOperations, connections } from './connections.ts';
import { crawlHistoryOperations } from './crawl-history.ts';
import { crawlerOperations, crawlers } from './crawlers.ts';
import { jobRunOperations } from './job-runs.ts';
import { jobOperations, jobs } from './jobs.ts';
import { qualityResultOperations } from './quality-results.ts';
import { qualityRunOperations } from './quality-runs.ts';
import { findRegistryResource, findSchemaResource } from './registry/ids.ts';
import { registryOperations } from './registry/registries.ts';
import { schemaOperations } from './registry/schemas.ts';
import { schemaVersionOperations } from './registry/versions.ts';
import { rulesetOperations, rulesets } from './rulesets.ts';
import { triggerOperations, triggers, workflows } from './triggers.ts';
import { workflowOperations } from './workflows.ts';

/** By the heading that the docs list them under. */
export const pipelineGroups = {
  Crawlers: { ...crawlerOperations, ...crawlHistoryOperations },
  Classifiers: classifierOperations,
  Connections: connectionOperations,
  Jobs: jobOperations,
  'Job runs and bookmarks': { ...jobRunOperations, ...bookmarkOperations },
  Triggers: triggerOperations,
  Workflows: workflowOperations,
  'Data quality': { ...rulesetOperations, ...qualityRunOperations, ...qualityResultOperations },
  'Schema registry': { ...registryOperations, ...schemaOperations, ...schemaVersionOperations },
};

/** By the resource type in an ARN. */
export const taggablePipelines = {
  crawler: crawlers.findTaggable,
  connection: connections.findTaggable,
  job: jobs.findTaggable,
  trigger: triggers.findTaggable,
  workflow: workflows.findTaggable,
  dataQualityRuleset: rulesets.findTaggable,
  registry: findRegistryResource,
  schema: findSchemaResource,
};

import { catalogOperations } from './catalog/operations.ts';
import { classifiersOperations } from './classifiers/operations.ts';
import { connectionsOperations } from './connections/operations.ts';
import { crawlersOperations } from './crawlers/operations.ts';
import { definitionsOperations } from './definitions/operations.ts';
import { homeOperations } from './home/operations.ts';
import { jobsOperations } from './jobs/operations.ts';
import { notebookOperations } from './notebook/operations.ts';
import { placeOperations } from './place.ts';
import { qualityOperations } from './quality/operations.ts';
import { registryOperations } from './registry/operations.ts';
import { runsOperations } from './runs/operations.ts';
import { triggersOperations } from './triggers/operations.ts';
import { workflowsOperations } from './workflows/operations.ts';

export const OPERATIONS = {
  ...placeOperations,
  ...homeOperations,
  ...catalogOperations,
  ...definitionsOperations,
  ...crawlersOperations,
  ...classifiersOperations,
  ...connectionsOperations,
  ...registryOperations,
  ...jobsOperations,
  ...runsOperations,
  ...triggersOperations,
  ...workflowsOperations,
  ...qualityOperations,
  ...notebookOperations,
};

export type Operations = typeof OPERATIONS;

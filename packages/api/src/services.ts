import { queryOperations } from './athena/queries.ts';
import { REST_ROUTES } from './athena/rest-routes.ts';
import { workGroupOperations } from './athena/work-groups.ts';
import { databaseOperations } from './glue/catalog/databases.ts';
import { partitionOperations } from './glue/catalog/partitions.ts';
import { searchOperations } from './glue/catalog/search-tables.ts';
import { tableVersionOperations } from './glue/catalog/table-versions.ts';
import { tableOperations } from './glue/catalog/tables.ts';
import { pipelineGroups } from './glue/pipelines/operations.ts';
import { tagOperations } from './glue/tags.ts';
import type { Service } from './protocol/service.ts';

const glue: Service = {
  name: 'Glue',
  target: 'AWSGlue',
  errors: { invalid: 'InvalidInputException', internal: 'InternalServiceException' },
  groups: {
    Databases: databaseOperations,
    Tables: { ...tableOperations, ...searchOperations },
    'Table versions': tableVersionOperations,
    Partitions: partitionOperations,
    ...pipelineGroups,
    Tags: tagOperations,
  },
};

const athena: Service = {
  name: 'Athena',
  target: 'AmazonAthena',
  routes: REST_ROUTES,
  errors: { invalid: 'InvalidRequestException', internal: 'InternalServerException' },
  groups: { Queries: queryOperations, 'Work groups': workGroupOperations },
};

export const SERVICES = [glue, athena];

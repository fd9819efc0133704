import type { AthenaOperations } from '../protocol/service.ts';

/** From botocore 1.45's model of Athena, which sends these in place of `X-Amz-Target`. */
export const REST_ROUTES = {
  StartQueryExecution: 'POST /query-executions',
  ListQueryExecutions: 'GET /query-executions',
  GetQueryExecution: 'GET /query-executions/:QueryExecutionId',
  GetQueryResults: 'GET /query-executions/:QueryExecutionId/results',
  StopQueryExecution: 'POST /query-executions/:QueryExecutionId/stop',
  BatchGetQueryExecution: 'POST /batch-get-query-executions',
  CreateWorkGroup: 'POST /workgroups',
  ListWorkGroups: 'GET /workgroups',
  GetWorkGroup: 'GET /workgroups/:WorkGroup',
  UpdateWorkGroup: 'PATCH /workgroups/:WorkGroup',
  DeleteWorkGroup: 'DELETE /workgroups/:WorkGroup',
} satisfies { [Operation in keyof AthenaOperations]: string };

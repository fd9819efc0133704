import { ArnFormat, Stack } from 'aws-cdk-lib';
import { ManagedPolicy, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { Construct } from 'constructs';
import {
  configParameterName,
  FUNCTIONS,
  type FunctionId,
  stageResourceName,
} from '../packages/aws/src/stage-config.ts';
import { unique } from '../packages/core/src/collections.ts';
import { CURATED, INTERNAL, LANDING, REJECTED } from '../packages/core/src/layout.ts';
import type { Functions } from './functions.ts';
import { type Folder, inLake, type Locations } from './locations.ts';
import type { Settings } from './properties.ts';

export interface Resources {
  settings: Settings;
  locations: Locations;
  bucketName: string;
  tableArn: string;
  busArn: string;
  queueArn: string;
  functions: Functions;
}

/** What one role may do. */
interface Access {
  /** Writing records includes publishing the events that are stored with them. */
  records?: 'read' | 'write';
  read: Folder[];
  write: Folder[];
  delete: Folder[];
  /** Starts executions and asks how they stand. */
  runs?: true;
}

const internal = (name: string): Folder => inLake(`${INTERNAL}/${name}`);

function accessTable(locations: Locations): Record<FunctionId | 'cli', Access> {
  const [spills, runs, results] = [internal('records'), internal('runs'), internal('results')];
  const manifests = internal('manifests');
  // Any folder of the lake can be a crawler's path.
  const everything = [{ prefix: '' }, ...locations.read, ...locations.write];
  const published = [inLake(CURATED), inLake(REJECTED), internal('superseded'), ...locations.write];
  const changes = (...folders: Folder[]): Access => {
    const own = [spills, ...folders];
    return { records: 'write', read: own, write: own, delete: own };
  };
  const committer = { ...changes(runs, manifests, ...published), read: everything };
  return {
    crawler: { ...changes(), read: everything },
    trigger: { ...changes(), runs: true },
    tick: { ...changes(), read: everything, delete: [spills, runs, results], runs: true },
    // A plan with nothing to transform commits at once, and a second attempt publishes.
    plan: committer,
    transform: { read: everything, write: [runs], delete: [] },
    commit: committer,
    fail: { ...changes(runs), write: [spills] },
    query: { records: 'read', read: everything, write: [results], delete: [] },
    cli: {
      records: 'write',
      read: everything,
      write: [spills, inLake(LANDING)],
      delete: [spills, runs, results, internal('superseded')],
      runs: true,
    },
  };
}

/** Gives each function what it needs, and returns the policy for the people and scripts that use the CLI. */
export function grantAccess(scope: Construct, resources: Resources): ManagedPolicy {
  const { functions, settings } = resources;
  const stack = Stack.of(scope);
  const table = accessTable(resources.locations);
  for (const id of FUNCTIONS) {
    for (const statement of statementsFor(stack, table[id], resources)) functions[id].addToRolePolicy(statement);
  }
  functions.tick.addToRolePolicy(allow(['sqs:SendMessage'], [resources.queueArn]));
  return new ManagedPolicy(scope, 'CliPolicy', {
    description: `Use the mastic command on stage ${settings.stage}`,
    statements: [
      ...statementsFor(stack, table.cli, resources),
      allow(['lambda:InvokeFunction'], [functions.crawler.functionArn, functions.query.functionArn]),
      allow(
        ['ssm:GetParameter'],
        [stack.formatArn({ service: 'ssm', resource: `parameter${configParameterName(settings.stage)}` })],
      ),
    ],
  });
}

/** Built from the name, since the state machine refers to the functions that need its ARN. */
export const statesArn = (stack: Stack, resource: 'stateMachine' | 'execution', stage: string): string =>
  stack.formatArn({
    service: 'states',
    resource,
    resourceName: stageResourceName(stage),
    arnFormat: ArnFormat.COLON_RESOURCE_NAME,
  });

const allow = (actions: string[], resources: string[], conditions?: Record<string, unknown>): PolicyStatement =>
  new PolicyStatement({ actions, resources: unique(resources), conditions });

function statementsFor(stack: Stack, access: Access, resources: Resources): PolicyStatement[] {
  const { settings, tableArn, busArn } = resources;
  const bucketArn = ({ bucket = resources.bucketName }: Folder) => `arn:${stack.partition}:s3:::${bucket}`;
  const objectsArn = (folder: Folder) => `${bucketArn(folder)}/${folder.prefix}*`;
  const only = (condition: unknown, arn: string) => (condition ? [arn] : []);
  const writesRecords = access.records === 'write';
  return [
    allow(['s3:GetObject'], access.read.map(objectsArn)),
    // With no prefix condition: S3 answers 403 in place of 404 to a caller that may not list the bucket.
    allow(['s3:ListBucket'], access.read.map(bucketArn)),
    allow(['s3:PutObject', 's3:AbortMultipartUpload'], access.write.map(objectsArn)),
    allow(['s3:DeleteObject'], access.delete.map(objectsArn)),
    allow(['kms:Decrypt', 'kms:GenerateDataKey'], settings.kmsKeys, {
      StringLike: { 'kms:ViaService': 's3.*.amazonaws.com' },
    }),
    allow(['dynamodb:GetItem', 'dynamodb:BatchGetItem', 'dynamodb:Query'], only(access.records, tableArn)),
    allow(['dynamodb:PutItem', 'dynamodb:DeleteItem', 'dynamodb:ConditionCheckItem'], only(writesRecords, tableArn)),
    allow(['events:PutEvents'], only(writesRecords, busArn)),
    allow(['states:StartExecution'], only(access.runs, statesArn(stack, 'stateMachine', settings.stage))),
    allow(['states:DescribeExecution'], only(access.runs, `${statesArn(stack, 'execution', settings.stage)}:*`)),
  ].filter(({ hasResource }) => hasResource);
}

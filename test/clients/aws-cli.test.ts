import { describe, expect, it, vi } from 'vitest';
import { condition, fromTable, visualJob } from '../../packages/api/src/glue/studio/testing/nodes.ts';
import { hasPython } from '../aws/harness/python.ts';
import { openClients } from './harness.ts';

describe.skipIf(!hasPython)('The AWS CLI (needs Python 3)', { timeout: 300_000 }, () => {
  it('walks from a new database to an Athena query', async () => {
    const { aws, s3, bucket } = await openClients('cli');
    const glue = (...args) => aws('glue', ...args);
    const until = (ask, wanted) =>
      vi.waitFor(async () => expect(await ask()).toMatchObject(wanted), { timeout: 120_000, interval: 200 });
    await s3.putObject({ Bucket: bucket, Key: 'raw/orders/day=1/a.csv', Body: 'id,status\n1,CLOSED\n2,OPEN\n' });
    await s3.putObject({ Bucket: bucket, Key: 'raw/orders/day=2/b.csv', Body: 'id,status\n3,CLOSED\n' });

    await glue('create-database', '--database-input', 'Name=shop');
    const targets = `S3Targets=[{Path=s3://${bucket}/raw/}]`;
    await glue(
      'create-crawler',
      '--name',
      'Shop files',
      '--role',
      'etl',
      '--database-name',
      'shop',
      '--targets',
      targets,
    );
    await glue('start-crawler', '--name', 'Shop files');
    await until(() => glue('get-crawler', '--name', 'Shop files'), {
      Crawler: { State: 'READY', LastCrawl: { Status: 'SUCCEEDED' } },
    });
    expect((await glue('get-table', '--database-name', 'shop', '--name', 'orders')).Table).toMatchObject({
      PartitionKeys: [{ Name: 'day', Type: 'string' }],
      StorageDescriptor: {
        Columns: [
          { Name: 'id', Type: 'bigint' },
          { Name: 'status', Type: 'string' },
        ],
      },
    });

    const SchemaChangePolicy = { EnableUpdateCatalog: true, Database: 'shop', Table: 'closed' };
    const job = visualJob('Closed orders', {
      orders: fromTable('orders', 'shop'),
      closed: ['Filter', 'orders', { LogicalOperator: 'AND', Filters: [condition('status', 'REGEX', 'CLOSED$')] }],
      out: ['S3GlueParquetTarget', 'closed', { Path: `s3://${bucket}/closed/`, SchemaChangePolicy }],
    });
    await glue('create-job', '--cli-input-json', JSON.stringify(job));
    const { JobRunId } = await glue('start-job-run', '--job-name', job.Name);
    await until(() => glue('get-job-run', '--job-name', job.Name, '--run-id', JobRunId), {
      JobRun: { JobRunState: 'SUCCEEDED' },
    });

    const { QueryExecutionId } = await aws(
      ...['athena', 'start-query-execution', '--query-string', 'select * from closed order by id'],
      ...[
        '--query-execution-context',
        'Database=shop',
        '--result-configuration',
        `OutputLocation=s3://${bucket}/results/`,
      ],
    );
    const athena = (operation) => aws('athena', operation, '--query-execution-id', QueryExecutionId);
    await until(() => athena('get-query-execution'), { QueryExecution: { Status: { State: 'SUCCEEDED' } } });
    const { Rows } = (await athena('get-query-results')).ResultSet;
    expect(Rows.map(({ Data }) => Data.map(({ VarCharValue }) => VarCharValue))).toEqual([
      ['id', 'status', 'day'],
      ['1', 'CLOSED', '1'],
      ['3', 'CLOSED', '2'],
    ]);
    expect((await s3.listObjectsV2({ Bucket: bucket, Prefix: 'closed/' })).KeyCount).toBe(2);
  });
});

import { expect, it } from 'vitest';
import { billedUnits } from './billed-units.ts';

const item = (bytes) => ({ b: { S: 'x'.repeat(bytes - 1) } });
const dynamo = (operation, request, reply = {}) => ({ service: 'dynamodb', operation, request, reply });
const s3 = (method, url) => ({ service: 's3', method, url });

it.each([
  [dynamo('GetItem', {}), { readUnits: 1 }],
  [dynamo('GetItem', {}, { Item: item(4097) }), { readUnits: 2 }],
  [dynamo('Query', {}, { Items: [item(2048), item(2048)] }), { readUnits: 1 }],
  [
    dynamo('BatchGetItem', { RequestItems: { t: { Keys: [1, 2, 3] } } }, { Responses: { t: [item(9), item(5000)] } }),
    { readUnits: 4 },
  ],
  [dynamo('TransactWriteItems', { TransactItems: [{ Put: { Item: item(1025) } }, { Delete: {} }] }), { writeUnits: 6 }],
  [s3('GET', '/lake?list-type=2'), { s3Writes: 1 }],
  [s3('HEAD', '/lake/a.csv'), { s3Reads: 1 }],
  [s3('POST', '/lake?delete='), {}],
])('bills call %# as AWS does', (call, units) => expect(billedUnits(call)).toEqual(units));

import { Readable } from 'node:stream';
import { Hono } from 'hono';
import type { Objects } from '#core/ports/objects.ts';
import type { StoredQueryResult } from '#core/ports/workers.ts';
import { resultCsv } from '#core/query/result-csv.ts';
import type { Context } from '../../context.ts';
import { batchesOf, findKept } from './results.ts';

/** Without it Excel reads the file in the system's code page. */
const BYTE_ORDER_MARK = '\uFEFF';

async function* csvBytes(objects: Objects, result: StoredQueryResult): AsyncIterable<Uint8Array> {
  yield Buffer.from(BYTE_ORDER_MARK);
  for await (const text of resultCsv(result, batchesOf(objects, result))) yield Buffer.from(text);
}

/** Mounted at `console/api/download`. */
export const downloadRoutes = ({ lake, closing }: Context) =>
  new Hono().get('/:result', (call) => {
    const { result, downloads } = findKept(call.req.param('result'));
    const signal = AbortSignal.any([closing, call.req.raw.signal]);
    const csv = Readable.from(csvBytes(lake.objects, result), { objectMode: false, signal });
    downloads.push(new Promise((resolve) => csv.once('close', resolve)));
    return call.body(Readable.toWeb(csv) as ReadableStream, 200, {
      'content-type': 'text/csv; charset=utf-8',
      'content-disposition': 'attachment',
    });
  });

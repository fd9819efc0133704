import { Hono } from 'hono';
import { isMapping } from '#core/settings/table-settings.ts';
import type { Context } from '../context.ts';
import { limitBody } from '../protocol/body-limit.ts';
import { ApiError, invalid } from '../protocol/errors.ts';
import { uploadRoutes } from './home/upload.ts';
import { downloadRoutes } from './notebook/download.ts';
import type { Operation } from './operation.ts';
import { OPERATIONS } from './operations.ts';

const operations = new Map<string, Operation<never, unknown>>(Object.entries(OPERATIONS));

/** What the console's pages call. It is no public interface: pages and operations are released together. */
export function consoleCalls(context: Context): Hono {
  return new Hono()
    .use(async (call, next) => {
      await next();
      call.header('cache-control', 'no-store');
      context.inBackground(context.lake.store.flushEvents());
    })
    .route('/upload', uploadRoutes(context))
    .route('/download', downloadRoutes(context))
    .post('/:name', limitBody, async (call) => {
      const name = call.req.param('name');
      const answer = operations.get(name);
      if (!answer) throw new ApiError('UnknownOperationException', `There is no ${name}. Reload the page.`, 404);
      const input: unknown = await call.req.json().catch(() => undefined);
      if (!isMapping(input)) throw invalid('The body must be a JSON object.');
      const signal = AbortSignal.any([call.req.raw.signal, context.closing]);
      return Response.json((await answer(input as never, { ...context, signal })) ?? null);
    });
}

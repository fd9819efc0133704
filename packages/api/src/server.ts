import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { Hono, type HonoRequest } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { MasticError, messageOf } from '#core/errors.ts';
import type { Backend, Context } from './context.ts';
import { admit } from './protocol/access.ts';
import { dispatch, errorResponse, parseInput } from './protocol/dispatch.ts';
import { ApiError } from './protocol/errors.ts';
import { SERVICES } from './services.ts';

const MOST_BODY_MB = 10;

export interface ApiOptions {
  /** By default, any that is free. */
  port?: number;
  /** Hears of failures that are no client's fault. */
  onError(error: unknown): void;
}

export interface Api {
  /** The endpoint of both services. It holds the token, so it is a secret. */
  url: string;
  port: number;
  close(): Promise<void>;
}

export async function startApi({ lake, runtime, engine }: Backend, { port = 0, onError }: ApiOptions): Promise<Api> {
  const token = randomBytes(24).toString('hex');
  const closing = new AbortController();
  const unfinished = new Set<Promise<unknown>>();
  const inBackground = (work: Promise<unknown>): void => {
    const watched = work.catch(onError).finally(() => unfinished.delete(watched));
    unfinished.add(watched);
  };
  const app = createApp(token, { lake, runtime, engine, closing: closing.signal, inBackground }, onError);
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  const bound = await listen(server, port);
  return {
    url: `http://127.0.0.1:${bound}/${token}`,
    port: bound,
    async close() {
      closing.abort();
      await once(server.close(), 'close');
      while (unfinished.size > 0) await Promise.all(unfinished);
    },
  };
}

function createApp(token: string, context: Omit<Context, 'region'>, onError: ApiOptions['onError']): Hono {
  const tooLarge = new ApiError('RequestEntityTooLargeException', `A request may be ${MOST_BODY_MB} MB at most.`, 413);
  const app = new Hono({ strict: false });
  app.use(admit(token), bodyLimit({ maxSize: MOST_BODY_MB * 2 ** 20, onError: () => errorResponse(tooLarge) }));
  // How `mastic env` tells that this process still answers.
  app.get('/:token', (call) => call.body(null, 204));
  const answer = async (request: HonoRequest, target: string, fields = {}) =>
    dispatch(
      SERVICES,
      target,
      { ...parseInput(await request.text()), ...fields },
      { ...context, region: regionOf(request) },
    );
  app.post('/:token', ({ req }) => answer(req, req.header('x-amz-target') ?? ''));
  for (const { target, routes = {} } of SERVICES) {
    for (const [operation, route] of Object.entries(routes)) {
      const [method = '', path] = route.split(' ');
      app.on(method, `/:token${path}`, ({ req }) => answer(req, `${target}.${operation}`, urlFieldsOf(req)));
    }
  }
  app.notFound(({ req }) => {
    const call = `${req.method} ${req.path.replace(`/${token}`, '')}`;
    const message = `Mastic does not support ${call}. docs/api.md lists the operations it has.`;
    return errorResponse(new ApiError('UnknownOperationException', message, 404));
  });
  app.onError((error) => {
    const refusal = error instanceof ApiError ? error : new ApiError('InternalFailure', error.message, 500);
    if (refusal.status === 500) onError(error);
    return errorResponse(refusal);
  });
  return app;
}

const regionOf = (request: HonoRequest): string =>
  /Credential=[^/]*\/\d+\/([a-z0-9-]+)\//.exec(request.header('authorization') ?? '')?.[1] ?? 'us-east-1';

/** What a REST call carries in its path and query. */
function urlFieldsOf(request: HonoRequest): object {
  const { token, MaxResults, ...fields }: Record<string, string> = { ...request.query(), ...request.param() };
  return { ...fields, ...(MaxResults && { MaxResults: Number(MaxResults) }) };
}

async function listen(server: Server, port: number): Promise<number> {
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (cause) {
    throw new MasticError(`Port ${port} cannot be used (${messageOf(cause)}). Choose another, or leave out --port.`, {
      cause,
    });
  }
  return (server.address() as AddressInfo).port;
}

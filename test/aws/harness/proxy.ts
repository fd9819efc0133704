import { once } from 'node:events';
import { Agent, createServer, request } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { brokenLimit } from './aws-limits.ts';

/**
 * Stands between the emulator and its callers, as AWS's front door does: it ends TLS (as far as bucket and queue
 * policies can tell), refuses what exceeds AWS's limits, records every call, and lets a test answer in AWS's place.
 */
export async function startProxy(upstream) {
  const agent = new Agent({ keepAlive: true, timeout: 2000 });
  const calls = [];
  const faults = new Set();

  async function answer(incoming) {
    const call = describeCall(incoming, await buffer(incoming));
    const forward = () => send(upstream, agent, incoming, call.body);
    const limit = brokenLimit(call);
    let reply = limit && awsError(call, 400, 'ValidationException', limit);
    for (const fault of [...faults]) reply ??= await fault(call, forward);
    const injected = Boolean(reply);
    reply ??= await forward();
    const { caller, operation, bucket, key } = call;
    const denied = !injected && isDenial(reply);
    calls.push({ caller, operation, bucket, key, limit, denied, status: reply.status });
    return reply;
  }

  const server = createServer({ keepAliveTimeout: 0 }, (incoming, outgoing) => {
    answer(incoming).then(
      ({ status, headers, body, cutAt }) => {
        outgoing.writeHead(status, headers);
        if (cutAt === undefined) outgoing.end(body);
        else outgoing.write(body.subarray(0, cutAt), () => outgoing.destroy());
      },
      () => outgoing.destroy(),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    endpoint: `http://127.0.0.1:${server.address().port}`,
    calls,
    /**
     * While `work` runs, `fault(call, forward)` sees each call first. It may return a reply, with `cutAt` to break
     * the connection after that many bytes, or throw to break it at once.
     */
    async during(fault, work) {
      faults.add(fault);
      try {
        return await work();
      } finally {
        faults.delete(fault);
      }
    },
    /** Takes the refusals that `work` provokes on purpose out of the record, and returns them. */
    async denialsDuring(work) {
      const from = calls.length;
      await work();
      const recent = calls.splice(from);
      calls.push(...recent.filter(({ denied }) => !denied));
      return recent.filter(({ denied }) => denied);
    },
    stop() {
      server.close().closeAllConnections();
      agent.destroy();
    },
  };
}

async function send(upstream, agent, { method, url, headers: { expect: _, ...headers } }, body) {
  const { hostname, port } = new URL(upstream);
  const options = { hostname, port, method, path: url, agent, headers: { ...headers, 'x-forwarded-proto': 'https' } };
  const [response] = await once(request(options).end(body), 'response');
  return { status: response.statusCode, headers: response.headers, body: await buffer(response) };
}

function describeCall({ method, url, headers }, body) {
  const service = /Credential=(?:[^/]+\/){3}([^/]+)/.exec(headers.authorization ?? '')?.[1];
  const caller = /\bapp\/([a-z]+)/.exec(headers['user-agent'] ?? '')?.[1];
  const common = { service, caller, headers, body };
  const target = headers['x-amz-target'];
  if (target) return { ...common, operation: target.split('.').at(-1), json: JSON.parse(body) };
  const [path, search] = url.split('?');
  if (service !== 's3') return { ...common, operation: path.endsWith('/invocations') ? 'Invoke' : method };
  const [, bucket, ...parts] = path.split('/');
  const operation = s3Operation(method, new URLSearchParams(search));
  return { ...common, operation, bucket, key: decodeURIComponent(parts.join('/')) };
}

function s3Operation(method, query) {
  if (query.has('x-id')) return query.get('x-id');
  if (query.has('list-type')) return 'ListObjectsV2';
  if (query.has('delete')) return 'DeleteObjects';
  return method === 'HEAD' ? 'HeadObject' : method;
}

const isDenial = ({ status, body }) =>
  status === 403 || (status === 400 && body.includes('AccessDenied')) || body.includes('<Code>AccessDenied</Code>');

export const jsonReply = (status, value) => ({
  status,
  headers: { 'content-type': 'application/x-amz-json-1.0' },
  body: Buffer.from(JSON.stringify(value)),
});

/** An error in the protocol of the call's service. */
export function awsError({ service }, status, code, message = code, fields = {}) {
  if (service !== 's3') return jsonReply(status, { __type: code, message, ...fields });
  const body = Buffer.from(`<Error><Code>${code}</Code><Message>${message}</Message></Error>`);
  return { status, headers: { 'content-type': 'application/xml' }, body };
}

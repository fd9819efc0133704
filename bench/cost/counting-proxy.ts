import { once } from 'node:events';
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import type { Call } from './billed-units.ts';

export interface CountingProxy {
  endpoint: string;
  calls: Call[];
  stop(): void;
}

/** Records each call on its way to the emulator. */
export async function startCountingProxy(port: number): Promise<CountingProxy> {
  const calls: Call[] = [];

  async function relay(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    const { method = '', url = '' } = incoming;
    const { expect, ...headers } = incoming.headers;
    const sent = await buffer(incoming);
    // The bucket's policy refuses what did not come by TLS.
    const options = { port, method, path: url, headers: { ...headers, 'x-forwarded-proto': 'https' }, agent: false };
    const [response] = (await once(request({ host: '127.0.0.1', ...options }).end(sent), 'response')) as [
      IncomingMessage,
    ];
    const answer = await buffer(response);
    const service = /Credential=(?:[^/]+\/){3}([^/]+)/.exec(headers.authorization ?? '')?.[1] ?? '';
    const operation = String(headers['x-amz-target'] ?? '').replace(/.*\./, '');
    const read = (body: Buffer) => (operation && body.length > 0 ? JSON.parse(body.toString()) : {});
    calls.push({ service, method, url, operation, request: read(sent), reply: read(answer) });
    outgoing.writeHead(response.statusCode ?? 502, response.headers).end(answer);
  }

  const server = createServer((incoming, outgoing) => relay(incoming, outgoing).catch(() => outgoing.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    endpoint: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    calls,
    stop: () => server.close().closeAllConnections(),
  };
}

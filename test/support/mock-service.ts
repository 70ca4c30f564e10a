import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

export const send = (response, status, body, headers = {}) =>
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));

/** Serves JSON requests on loopback for one test, and resolves to its base address. */
export async function serve(handle) {
  const server = createServer(async (incoming, response) =>
    handle(JSON.parse(Buffer.concat(await incoming.toArray()).toString() || '{}'), response, incoming),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/v1`;
}

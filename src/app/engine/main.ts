// The process that a client in another language starts for each job.

import { createInterface } from 'node:readline';
import { Conversation } from './conversation.ts';
import { type EngineEvent, reply, request } from './protocol.ts';
import { serve } from './serve.ts';

/** A job that is not asking has nothing to save, and a client that was killed cannot end this process. */
const GRACE_MS = 2000;

function send(event: EngineEvent): void {
  const isLast = event.event === 'result' || event.event === 'error';
  process.stdout.write(`${JSON.stringify(event)}\n`, () => isLast && process.exit(0));
}

const conversation = new Conversation(send);
let isServing = false;
process.stdout.on('error', () => conversation.end());

for await (const line of createInterface({ input: process.stdin })) {
  if (isServing) conversation.hear(reply.parse(JSON.parse(line)));
  else void serve(request.parse(JSON.parse(line)), conversation, send);
  isServing = true;
}
conversation.end();
setTimeout(() => process.exit(1), GRACE_MS);

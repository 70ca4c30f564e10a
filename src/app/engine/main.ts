// The process that a client in another language starts for each job. Its argument is the job's temporary folder.

import { dirname } from 'node:path';
import { createInterface } from 'node:readline';
import { Worker } from 'node:worker_threads';
import { removeLeftovers } from '../../io/files/scratch.ts';
import { Conversation } from './conversation.ts';
import { type EngineEvent, reply, request } from './protocol.ts';
import { serve } from './serve.ts';

const [folder] = process.argv.slice(2);
// The build puts the watcher beside this code.
const watcher = new Worker(new URL('./watcher.js', import.meta.url), { workerData: { folder, client: process.ppid } });
removeLeftovers(dirname(folder), (name) => /^fewlabel-client-(\d+)-\w+$/.exec(name)?.[1]);

function send(event: EngineEvent): void {
  const isLast = event.event === 'result' || event.event === 'error';
  process.stdout.write(`${JSON.stringify(event)}\n`, (error) => isLast && !error && process.exit(0));
}

const conversation = new Conversation(send);
let isServing = false;
process.stdout.on('error', () => watcher.postMessage('gone'));

for await (const line of createInterface({ input: process.stdin })) {
  if (isServing) conversation.hear(reply.parse(JSON.parse(line)));
  else void serve(request.parse(JSON.parse(line)), conversation, send);
  isServing = true;
}
watcher.postMessage('gone');

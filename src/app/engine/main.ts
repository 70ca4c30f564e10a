// The process that a client in another language starts, and keeps for one job after another. Its argument is its temporary folder.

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

let conversation: Conversation | undefined;

function send(event: EngineEvent): void {
  const isLast = event.event === 'result' || event.event === 'error';
  const isStopped = isLast && conversation?.signal.aborted;
  if (isLast) conversation = undefined;
  // Windows would not let the client remove a folder that an idle engine stands in.
  if (isLast) process.chdir(dirname(folder));
  process.stdout.write(`${JSON.stringify(event)}\n`, (error) => isStopped && !error && process.exit(0));
}

process.stdout.on('error', () => watcher.postMessage('gone'));

for await (const line of createInterface({ input: process.stdin })) {
  const message = JSON.parse(line);
  if (conversation) conversation.hear(reply.parse(message));
  else if (message.stop) process.exit(0);
  else if ('job' in message) {
    const asked = request.parse(message);
    if (asked.folder) process.chdir(asked.folder);
    conversation = new Conversation(send);
    void serve(asked, conversation, send);
  }
}
watcher.postMessage('gone');

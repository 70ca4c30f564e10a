// A new process spends most of its time loading and compiling. So most commands run on one thread that keeps the built
// code warm. Tests of signals, pipes, the page and the package start real processes.

import { once } from 'node:events';
import { MessageChannel, receiveMessageOnPort, SHARE_ENV, Worker } from 'node:worker_threads';

const PATIENCE_MS = 110_000;

let thread = null;

function startThread() {
  const [{ port1, port2 }, done] = [new MessageChannel(), new Int32Array(new SharedArrayBuffer(4))];
  const settings = { workerData: { port: port2, done }, transferList: [port2], env: SHARE_ENV, execArgv: [] };
  new Worker(new URL('./command-thread.mjs', import.meta.url), settings).unref();
  return { port: port1, done };
}

/** The thread shares this one's folder and environment. It gives the function that puts them back. */
function send(message, folder, env = process.env) {
  const [home, before] = [process.cwd(), { ...process.env }];
  thread ??= startThread();
  process.chdir(folder);
  Object.assign(process.env, env);
  Atomics.store(thread.done, 0, 0);
  thread.port.postMessage(message);
  return () => {
    process.chdir(home);
    for (const name of Object.keys(process.env)) if (!(name in before)) delete process.env[name];
    Object.assign(process.env, before);
  };
}

/** `entry` is the address of another build's command line, for a test that plants a fault in one. */
export function runWarm(words, folder, entry) {
  const restore = send({ words, entry }, folder);
  Atomics.wait(thread.done, 0, 0, PATIENCE_MS);
  restore();
  const reply = receiveMessageOnPort(thread.port);
  if (reply) return reply.message;
  thread = null;
  throw new Error(`fewlabel ${words.join(' ')} did not end.`);
}

/** For a test that serves the command meanwhile. */
export async function runWarmAsync(words, folder, env) {
  const restore = send({ words }, folder, env);
  const [reply] = await once(thread.port, 'message').finally(restore);
  Atomics.wait(thread.done, 0, 0, PATIENCE_MS);
  return reply;
}

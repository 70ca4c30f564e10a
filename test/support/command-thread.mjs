// The thread behind warm-command.ts.

import { workerData } from 'node:worker_threads';

const { port, done } = workerData;

port.on('message', async ({ words, entry = '../../dist/command-line.js' }) => {
  const { runCommandLine } = await import(entry);
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    process[stream].write = (text) => {
      output[stream] += text;
      return true;
    };
  }
  port.postMessage({ status: await runCommandLine(words), ...output });
  Atomics.store(done, 0, 1);
  Atomics.notify(done, 0);
});

// The thread behind warm-command.ts.

import { workerData } from 'node:worker_threads';
import { runCommandLine } from '../../dist/command-line.js';

const { port, done } = workerData;

port.on('message', async (words) => {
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

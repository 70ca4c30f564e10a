// The thread behind executeOnThread.

import { parentPort, workerData } from 'node:worker_threads';
import { Failure, InputError, templateOf } from '../../base/messages.ts';
import type { Host } from '../jobs/host.ts';
import { execute } from '../jobs/run-job.ts';
import { FLAG_SPELLING } from './flag-spelling.ts';
import { GRACE_MS, type ThreadMessage, type ThreadSetup } from './job-thread.ts';

const PROGRESS_INTERVAL_MS = 200;

const { job, options, width, needsResult } = workerData as ThreadSetup;
const send = (message: ThreadMessage): void => parentPort?.postMessage(message);
const stopped = new AbortController();
let lastProgress = 0;

parentPort?.once('message', () => {
  stopped.abort();
  setTimeout(() => process.exit(), GRACE_MS);
});

const host: Host = {
  spelling: FLAG_SPELLING,
  width,
  note: (note) => send({ note }),
  warn: (warnings) => warnings.length > 0 && send({ warnings }),
  progress(message, now) {
    if (!now && Date.now() - lastProgress < PROGRESS_INTERVAL_MS) return;
    lastProgress = Date.now();
    send({ progress: typeof message === 'string' ? message : message(), now });
  },
  write: () => Promise.reject(new Failure('A job that asks questions prints no table.')),
  untilInterrupted: (work) => work(stopped.signal),
  withCleanUp: (work) => work(),
};

try {
  const { result, ...report } = await execute(job, options, host);
  send({ report: { ...report, result: needsResult ? JSON.parse(JSON.stringify(result)) : {} } });
} catch (error) {
  send({ error: templateOf(error), isInput: error instanceof InputError, stack: (error as Error).stack });
}
process.exit();

// A thread that is learning does not see its input end, so this one ends the engine when its client has been killed.

import { rmSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import { isRunning } from '../../io/files/scratch.ts';

function endAtOnce(): void {
  try {
    rmSync(workerData.folder, { recursive: true, force: true });
  } finally {
    process.kill(process.pid, 'SIGKILL');
  }
}

/** An orphan gets another parent, except on Windows. Elsewhere a dead client seems to run until it is waited for. */
const hasClient = (): boolean =>
  process.platform === 'win32' ? isRunning(workerData.client) : process.ppid === workerData.client;

parentPort?.on('message', endAtOnce);
setInterval(() => hasClient() || endAtOnce(), 100);

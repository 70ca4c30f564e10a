// A thread that is learning hears no signal. So a job that asks questions runs on another one, and this one stays free to end it.

import { setFlagsFromString } from 'node:v8';
import { Worker } from 'node:worker_threads';
import { Failure, InputError } from '../../base/messages.ts';
import type { Host, Report } from '../jobs/host.ts';
import type { JobName } from '../jobs/schemas.ts';
import { hearingSignals, type Signal } from './signals.ts';

export interface ThreadSetup {
  readonly job: JobName;
  readonly options: object;
  readonly width: number | undefined;
  readonly needsResult: boolean;
}

export type ThreadMessage =
  | { readonly note: string }
  | { readonly warnings: readonly string[] }
  | { readonly progress: string; readonly now?: boolean }
  | { readonly report: Report<object> }
  | { readonly error: string; readonly isInput: boolean; readonly stack?: string };

/** After a signal the job has this long to save its outcome. Every answer is on disk already. */
export const GRACE_MS = 1500;

export function executeOnThread(
  setup: ThreadSetup,
  host: Host,
  onCutShort: (signal: Signal) => void,
): Promise<Report<object>> {
  // By default V8 lets garbage grow to several times what is live, which is over 100 MB more for a million rows.
  setFlagsFromString('--heap-growing-percent=10');
  // The build puts the worker beside this code.
  const worker = new Worker(new URL('./job-worker.js', import.meta.url), {
    workerData: setup,
    resourceLimits: { maxYoungGenerationSizeMb: 12 },
    stdin: ['file', 'left', 'right', 'answersFile'].some((name) => Reflect.get(setup.options, name) === '-'),
  });
  if (worker.stdin) process.stdin.pipe(worker.stdin);
  let first: Signal | undefined;
  function stop(signal: Signal): void {
    if (first) onCutShort(signal);
    first = signal;
    worker.postMessage('stop');
    // The thread ends itself if it can, since that also ends the commands which it has started.
    setTimeout(() => onCutShort(signal), GRACE_MS + 200).unref();
  }
  const work = (): Promise<Report<object>> =>
    new Promise((resolve, reject) => {
      worker.on('error', reject).on('exit', () => first && onCutShort(first));
      worker.on('message', (message: ThreadMessage) => {
        if ('note' in message) return host.note(message.note);
        if ('warnings' in message) return host.warn(message.warnings);
        if ('progress' in message) return host.progress(message.progress, message.now);
        first = undefined;
        if ('report' in message) return resolve(message.report);
        reject(Object.assign(new (message.isInput ? InputError : Failure)(message.error), { stack: message.stack }));
      });
    });
  return hearingSignals(stop, work);
}

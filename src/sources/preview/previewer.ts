import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { LearnOptions } from '../../api/options.ts';
import type { Dataset } from '../../dataset/dataset.ts';
import type { Evidence } from '../../learner/learner.ts';
import type { Input } from '../../rule/rule.ts';
import type { Preview } from './preview.ts';

export interface PreviewSetup {
  readonly input: Input;
  readonly rowCount: number;
  readonly options: LearnOptions;
}

const ROWS_PER_MESSAGE = 20_000;

/** Learns the rule so far on another thread, so that the next question never waits for it. */
export class Previewer {
  private readonly worker: Worker;
  private last: { evidence: Evidence; preview: Promise<Preview | undefined>; isDone: boolean } | undefined;

  constructor({ input, rowCount, pool, inputCellsOf }: Dataset, options: LearnOptions) {
    const workerData: PreviewSetup = { input, rowCount, options };
    // The build puts the worker beside this code.
    this.worker = new Worker(new URL('./preview-worker.js', import.meta.url), { workerData });
    this.worker.on('error', () => {}).unref();
    for (let start = 0; start < pool.rowCount; start += ROWS_PER_MESSAGE) {
      const length = Math.min(ROWS_PER_MESSAGE, pool.rowCount - start);
      this.worker.postMessage(JSON.stringify(Array.from({ length }, (_, at) => inputCellsOf(start + at))));
    }
  }

  /** For the evidence as it stands once the thread is free. Evidence that has been overtaken by then is never learned. */
  async preview(currentEvidence: () => Evidence): Promise<Preview | undefined> {
    while (this.last?.isDone === false) await this.last.preview;
    const evidence = currentEvidence();
    if (this.last?.evidence === evidence) return this.last.preview;
    const reply = once(this.worker, 'message').then(
      ([preview]): Preview | undefined => preview,
      () => undefined,
    );
    const request = { evidence, isDone: false, preview: reply.finally(() => Object.assign(request, { isDone: true })) };
    this.last = request;
    this.worker.postMessage(evidence);
    return request.preview;
  }

  async close(): Promise<void> {
    await this.worker.terminate();
  }
}

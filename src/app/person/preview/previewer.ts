import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { encoderPlan } from '../../../api/inputs.ts';
import type { EncoderOptions, LearnOptions } from '../../../api/options.ts';
import { SuppliedVectors } from '../../../data/dataset/supplied-vectors.ts';
import type { Learning } from '../../../interview/learning.ts';
import type { Evidence } from '../../../learn/learner.ts';
import { vectorText } from '../../../rule/cells.ts';
import type { Input } from '../../../rule/rule.ts';
import type { Preview } from './preview.ts';

export interface PreviewSetup {
  readonly input: Input;
  readonly rowCount: number;
  readonly setAside?: Uint8Array;
  readonly options: LearnOptions;
  readonly encoder?: string;
  readonly vectorColumn?: string;
}

/** Evidence to learn from, with the vectors that the thread lacks for it. */
export interface PreviewRequest {
  readonly evidence: Evidence;
  readonly vectors: ReadonlyMap<string, Float32Array | undefined>;
}

const ROWS_PER_MESSAGE = 20_000;

/** Learns the rule so far on another thread, so that the next question never waits for it. */
export class Previewer {
  private readonly worker: Worker;
  private pending: Promise<Preview | undefined> | undefined;
  private readonly made = new WeakMap<Evidence, Preview | undefined>();
  private readonly sent = new Set<string>();

  constructor(
    private readonly learning: Learning,
    { embed, ...options }: LearnOptions & EncoderOptions,
  ) {
    const { input, rowCount, setAside, pool, vectors, inputCellsOf } = learning.dataset;
    const isInColumn = options.vectors !== undefined;
    const workerData: PreviewSetup = { input, rowCount, setAside, options, ...encoderPlan({ ...options, embed }) };
    const cellsOf = (row: number): string[] => [
      ...inputCellsOf(row),
      ...(isInColumn ? [vectorText(vectors?.ofRow(row))] : []),
    ];
    // The build puts the worker beside this code.
    this.worker = new Worker(new URL('./preview-worker.js', import.meta.url), { workerData });
    this.worker.on('error', () => {}).unref();
    for (let start = 0; start < pool.rowCount; start += ROWS_PER_MESSAGE) {
      const length = Math.min(ROWS_PER_MESSAGE, pool.rowCount - start);
      this.worker.postMessage(JSON.stringify(Array.from({ length }, (_, at) => cellsOf(start + at))));
    }
  }

  /** For the evidence as it stands once the thread is free. Evidence that has been overtaken by then is never learned. */
  async preview(): Promise<Preview | undefined> {
    while (this.pending) await this.pending;
    const { evidence } = this.learning;
    if (this.made.has(evidence)) return this.made.get(evidence);
    // The interview meets the same fault when it needs the rule, and reports it there.
    this.pending = this.learn(evidence).catch(() => undefined);
    const preview = await this.pending;
    this.made.set(evidence, preview);
    this.pending = undefined;
    return preview;
  }

  private async learn(evidence: Evidence): Promise<Preview | undefined> {
    await this.learning.fetchVectors();
    const { vectors } = this.learning.dataset;
    const unsent =
      vectors instanceof SuppliedVectors ? [...vectors.known].filter(([text]) => !this.sent.has(text)) : [];
    for (const [text] of unsent) this.sent.add(text);
    const request: PreviewRequest = { evidence, vectors: new Map(unsent) };
    this.worker.postMessage(request);
    return (await once(this.worker, 'message'))[0];
  }

  async close(): Promise<void> {
    await this.worker.terminate();
  }
}

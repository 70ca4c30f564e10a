import { on } from 'node:events';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { classesOf } from '../rule/kinds.ts';
import { createPredictor, type Predictor } from '../rule/predictor.ts';
import type { Rule } from '../rule/rule.ts';
import type { Batch } from './table.ts';

/** A shorter table is done before a thread would have started. */
export const ROWS_BEFORE_THREAD = 30_000;
/** How many batches the thread may be behind. */
const BACKLOG = 4;

/** The input cells of a batch as one text, which crosses to a thread much faster than a list does. */
export interface PackedCells {
  readonly text: string;
  readonly ends: Int32Array;
}

/** For each row, the index of its class, whether it held a token, and whether the rule would abstain. */
export interface Verdicts {
  readonly classes: Int32Array;
  readonly covered: Uint8Array;
  readonly abstains: Uint8Array;
}

/** A batch, and a predictor to which its rows must be given once each, in order. */
export interface ReadyBatch {
  readonly batch: Batch;
  readonly predictor: Pick<Predictor, 'predict' | 'isCovered' | 'abstains'>;
}

/** Runs a rule on another thread, while this one reads and writes. */
export async function* predictingAhead(
  rule: Rule,
  batches: AsyncIterable<Batch>,
  positions: readonly number[],
): AsyncGenerator<ReadyBatch> {
  const predictor = createPredictor(rule);
  const waiting: Batch[] = [];
  let thread: PredictorThread | undefined;
  let rowCount = 0;
  try {
    for await (const batch of batches) {
      rowCount += batch.rows.length;
      if (rowCount <= ROWS_BEFORE_THREAD || availableParallelism() < 2) {
        yield { batch, predictor };
        continue;
      }
      thread ??= new PredictorThread(rule);
      thread.send(packed(batch, positions));
      if (waiting.push(batch) > BACKLOG) yield await thread.receive(waiting.shift() as Batch);
    }
    if (thread) for (const batch of waiting) yield await thread.receive(batch);
  } finally {
    await thread?.worker.terminate();
  }
}

function packed({ rows }: Batch, positions: readonly number[]): PackedCells {
  const cells: string[] = [];
  const ends = new Int32Array(rows.length * positions.length);
  let end = 0;
  for (const row of rows) {
    for (const position of positions) {
      end += row[position].length;
      ends[cells.push(row[position]) - 1] = end;
    }
  }
  return { text: cells.join(''), ends };
}

class PredictorThread {
  readonly worker: Worker;
  private readonly replies: AsyncIterator<Verdicts[]>;

  constructor(private readonly rule: Rule) {
    // The build puts the worker beside this code.
    this.worker = new Worker(new URL('./predictor-worker.js', import.meta.url), { workerData: rule });
    this.replies = on(this.worker, 'message');
  }

  send(cells: PackedCells): void {
    this.worker.postMessage(cells);
  }

  async receive(batch: Batch): Promise<ReadyBatch> {
    const [{ classes, covered, abstains }]: Verdicts[] = (await this.replies.next()).value;
    const names = classesOf(this.rule);
    let row = -1;
    return {
      batch,
      predictor: {
        predict: () => names[classes[++row]],
        isCovered: () => covered[row] === 1,
        abstains: () => abstains[row] === 1,
      },
    };
  }
}

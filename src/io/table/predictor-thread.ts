import { on } from 'node:events';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { classesOf, hasTags } from '../../rule/kinds.ts';
import type { Predictor } from '../../rule/predictor.ts';
import type { Rule } from '../../rule/rule.ts';
import { keyedValues } from '../../rule/value-keys.ts';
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
interface ReadyBatch {
  readonly batch: Batch;
  readonly predictor: Pick<Predictor, 'predict' | 'isCovered' | 'abstains'>;
}

/** Runs a rule on another thread, while this one reads and writes. With no `positions`, `predictor` does all the work. */
export async function* predictingAhead(
  rule: Rule,
  predictor: Predictor,
  batches: AsyncIterable<Batch>,
  positions: readonly number[] | undefined,
): AsyncGenerator<ReadyBatch> {
  // The thread replies with a place among the classes, which a set of tags does not have.
  // Nor is it sent the cells' types, by which a time or a float32 is known under another spelling.
  if (hasTags(rule) || keyedValues(rule).length > 0) positions = undefined;
  const waiting: Batch[] = [];
  let worker: Worker | undefined;
  let replies: AsyncIterator<Verdicts[]> | undefined;
  let rowCount = 0;
  const receive = async (): Promise<ReadyBatch> => ({
    batch: waiting.shift() as Batch,
    predictor: replaying((await replies?.next())?.value[0], classesOf(rule)),
  });
  try {
    for await (const batch of batches) {
      rowCount += batch.rows.length;
      if (positions === undefined || rowCount <= ROWS_BEFORE_THREAD || availableParallelism() < 2) {
        yield { batch, predictor };
        continue;
      }
      // The build puts the worker beside this code.
      worker ??= new Worker(new URL('./predictor-worker.js', import.meta.url), { workerData: rule });
      replies ??= on(worker, 'message');
      worker.postMessage(packed(batch, positions));
      if (waiting.push(batch) > BACKLOG) yield await receive();
    }
    while (waiting.length > 0) yield await receive();
  } finally {
    await worker?.terminate();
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

function replaying({ classes, covered, abstains }: Verdicts, names: readonly string[]): ReadyBatch['predictor'] {
  let row = -1;
  return {
    predict: () => names[classes[++row]],
    isCovered: () => covered[row] === 1,
    abstains: () => abstains[row] === 1,
  };
}

import { on } from 'node:events';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { inputOf } from '../../rule/kinds.ts';
import type { Predictor } from '../../rule/predictor.ts';
import { numberColumns, type Rule } from '../../rule/rule.ts';
import type { InputCells } from './input-cells.ts';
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

/** For each row, the place of its label among `labels`, whether it held a token, and whether the rule would abstain. */
export interface Verdicts {
  readonly labels: (string | undefined)[];
  readonly places: Int32Array;
  readonly covered: Uint8Array;
  readonly abstains: Uint8Array;
}

/** A batch, and a predictor to which its rows must be given once each, in order. */
interface ReadyBatch {
  readonly batch: Batch;
  readonly predictor: Pick<Predictor, 'predict' | 'isCovered' | 'abstains'>;
}

/** Runs a rule on another thread, while this one reads and writes. With no `inputs`, `predictor` does all the work. */
export async function* predictingAhead(
  rule: Rule,
  predictor: Predictor,
  batches: AsyncIterable<Batch>,
  inputs: InputCells | undefined,
): AsyncGenerator<ReadyBatch> {
  // A cell that is no number must be reported with its line, which only this thread knows.
  const readsNumbers = numberColumns(inputOf(rule)).length > 0;
  const waiting: Batch[] = [];
  let worker: Worker | undefined;
  let replies: AsyncIterator<Verdicts[]> | undefined;
  let rowCount = 0;
  const receive = async (): Promise<ReadyBatch> => ({
    batch: waiting.shift() as Batch,
    predictor: replaying((await replies?.next())?.value[0]),
  });
  try {
    for await (const batch of batches) {
      rowCount += batch.rows.length;
      if (inputs === undefined || readsNumbers || rowCount <= ROWS_BEFORE_THREAD || availableParallelism() < 2) {
        yield { batch, predictor };
        continue;
      }
      // The build puts the worker beside this code.
      worker ??= new Worker(new URL('./predictor-worker.js', import.meta.url), { workerData: rule });
      replies ??= on(worker, 'message');
      worker.postMessage(packed(batch, inputs));
      if (waiting.push(batch) > BACKLOG) yield await receive();
    }
    while (waiting.length > 0) yield await receive();
  } finally {
    await worker?.terminate();
  }
}

function packed(batch: Batch, inputs: InputCells): PackedCells {
  const cells: string[] = [];
  const ends = new Int32Array(batch.rows.length * inputs.positions.length);
  let end = 0;
  for (let row = 0; row < batch.rows.length; row++) {
    for (const cell of inputs.of(batch, row)) {
      end += cell.length;
      ends[cells.push(cell) - 1] = end;
    }
  }
  return { text: cells.join(''), ends };
}

function replaying({ labels, places, covered, abstains }: Verdicts): ReadyBatch['predictor'] {
  let row = -1;
  return {
    predict: () => labels[places[++row]],
    isCovered: () => covered[row] === 1,
    abstains: () => abstains[row] === 1,
  };
}

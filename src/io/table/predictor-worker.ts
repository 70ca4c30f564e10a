// The thread behind predictingAhead.
import { parentPort, workerData } from 'node:worker_threads';
import { inputOf } from '../../rule/kinds.ts';
import { createPredictor } from '../../rule/predictor.ts';
import { inputColumns, type Rule } from '../../rule/rule.ts';
import type { PackedCells, Verdicts } from './predictor-thread.ts';

const rule = workerData as Rule;
const predictor = createPredictor(rule);
const cells = inputColumns(inputOf(rule)).map(() => '');

parentPort?.on('message', ({ text, ends }: PackedCells) => {
  const rowCount = ends.length / cells.length;
  const [places, covered, abstains] = [new Int32Array(rowCount), new Uint8Array(rowCount), new Uint8Array(rowCount)];
  const placeOf = new Map<string | undefined, number>();
  for (let row = 0, cell = 0; row < rowCount; row++) {
    for (let at = 0; at < cells.length; at++, cell++) cells[at] = text.slice(cell > 0 ? ends[cell - 1] : 0, ends[cell]);
    const label = predictor.predict(cells);
    if (!placeOf.has(label)) placeOf.set(label, placeOf.size);
    places[row] = placeOf.get(label) as number;
    covered[row] = Number(predictor.isCovered());
    abstains[row] = Number(predictor.abstains());
  }
  parentPort?.postMessage({ labels: [...placeOf.keys()], places, covered, abstains } satisfies Verdicts);
});

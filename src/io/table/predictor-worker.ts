// The thread behind predictingAhead.
import { parentPort, workerData } from 'node:worker_threads';
import { classesOf, inputOf } from '../../rule/kinds.ts';
import { createPredictor } from '../../rule/predictor.ts';
import { inputColumns, type Rule } from '../../rule/rule.ts';
import type { PackedCells, Verdicts } from './predictor-thread.ts';

const rule = workerData as Rule;
const predictor = createPredictor(rule);
const indexOfClass = new Map<string | undefined, number>(classesOf(rule).map((name, index) => [name, index]));
const cells = inputColumns(inputOf(rule)).map(() => '');

parentPort?.on('message', ({ text, ends }: PackedCells) => {
  const rowCount = ends.length / cells.length;
  const verdicts: Verdicts = {
    classes: new Int32Array(rowCount),
    covered: new Uint8Array(rowCount),
    abstains: new Uint8Array(rowCount),
  };
  for (let row = 0, cell = 0; row < rowCount; row++) {
    for (let at = 0; at < cells.length; at++, cell++) cells[at] = text.slice(cell > 0 ? ends[cell - 1] : 0, ends[cell]);
    verdicts.classes[row] = indexOfClass.get(predictor.predict(cells)) as number;
    verdicts.covered[row] = Number(predictor.isCovered());
    verdicts.abstains[row] = Number(predictor.abstains());
  }
  parentPort?.postMessage(verdicts);
});

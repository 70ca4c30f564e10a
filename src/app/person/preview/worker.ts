// The thread behind Previewer. It gets the pool's rows in chunks, and then evidence to learn from.

import { parentPort, workerData } from 'node:worker_threads';
import { methodFor } from '../../../api/methods.ts';
import { type Dataset, plainBuilder } from '../../../data/dataset/dataset.ts';
import { SuppliedVectors } from '../../../data/dataset/supplied-vectors.ts';
import type { Learner } from '../../../learn/learner.ts';
import { inputColumns } from '../../../rule/rule.ts';
import { previewOf } from './preview.ts';
import type { PreviewRequest, PreviewSetup } from './previewer.ts';

const { input, rowCount, setAside, options, ...vectorPlan } = workerData as PreviewSetup;
const columns = [...inputColumns(input), vectorPlan.vectorColumn ?? []].flat();
const builder = plainBuilder(input, { columns, shown: columns, ...vectorPlan });
let ready: { dataset: Dataset; learner: Learner } | undefined;

parentPort?.on('message', (message: string | PreviewRequest) => {
  if (typeof message === 'string') {
    for (const cells of JSON.parse(message)) builder.add(cells);
    return;
  }
  if (ready === undefined) {
    const dataset = { ...builder.build(), rowCount, setAside };
    ready = { dataset, learner: methodFor(dataset, 'ask', options).learner };
  }
  try {
    const { vectors } = ready.dataset;
    if (vectors instanceof SuppliedVectors) {
      vectors.add(message.vectors);
      vectors.lacking(ready.learner.vectorsWanted?.(message.evidence) ?? {});
    }
    parentPort?.postMessage(previewOf(ready.learner.rule(message.evidence), ready.dataset, message.evidence));
  } catch {
    // The interview meets the same fault when it needs the rule, and reports it there.
    parentPort?.postMessage(undefined);
  }
});

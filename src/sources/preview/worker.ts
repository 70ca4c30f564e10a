// The thread behind Previewer. It gets the pool's rows in chunks, and then evidence to learn from.

import { parentPort, workerData } from 'node:worker_threads';
import { chooseMethod } from '../../api/methods.ts';
import { type Dataset, plainBuilder } from '../../dataset/dataset.ts';
import { SuppliedVectors } from '../../dataset/vectors.ts';
import type { Learner } from '../../learner/learner.ts';
import { previewOf } from './preview.ts';
import type { PreviewRequest, PreviewSetup } from './previewer.ts';

const { input, rowCount, options, hasVectors } = workerData as PreviewSetup;
const builder = plainBuilder(input, { forQuestions: true });
const vectors = hasVectors ? new SuppliedVectors() : undefined;
let ready: { dataset: Dataset; learner: Learner } | undefined;

parentPort?.on('message', (message: string | PreviewRequest) => {
  if (typeof message === 'string') {
    for (const cells of JSON.parse(message)) builder.add(cells);
    return;
  }
  if (ready === undefined) {
    const dataset = { ...builder.build(), rowCount, vectors };
    ready = { dataset, learner: chooseMethod(dataset, 'ask', options).learner };
  }
  vectors?.add(message);
  try {
    parentPort?.postMessage(previewOf(ready.learner.rule(message.evidence), ready.dataset, message.evidence));
  } catch {
    // The interview meets the same fault when it needs the rule, and reports it there.
    parentPort?.postMessage(undefined);
  }
});

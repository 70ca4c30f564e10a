import { type Embed, vectorSupplier } from '../../src/api/encoding.ts';
import type { TokenPool } from '../../src/dataset/token-pool.ts';
import { SuppliedVectors } from '../../src/dataset/vectors.ts';
import type { Answer } from '../../src/learner/learner.ts';
import { argMax } from '../../src/math/dense.ts';
import { weighHints } from '../../src/tokens/graph/hints/hints.ts';
import { spaceOf } from '../../src/tokens/graph/learner.ts';
import { collectExamples } from '../../src/tokens/graph/teach/examples.ts';
import { labelPool } from '../../src/tokens/graph/teach/pool-labels.ts';
import type { Trial } from './measure.ts';
import type { Task } from './tasks.ts';

/** The trial with an encoder. Its teacher is judged on the rows of its sample that have no label. */
export async function encodedTrial(trial: Trial & { pool: TokenPool }, task: Task, embed: Embed): Promise<Trial> {
  const { pool } = trial;
  const vectors = new SuppliedVectors();
  const createLearner: Trial['createLearner'] = (options) => trial.createLearner({ ...options, vectors });
  const answers = task.labels.slice(0, pool.rowCount).map((label, row) => ({ row, label, reason: 'given' }));
  const supply = vectorSupplier({ pool, vectors, inputCellsOf: (row) => task.cells[row] }, embed);
  await supply(createLearner({ seed: 0 }), { answers, classes: [] });

  function teacherLoss(known: readonly Answer[]): number {
    const space = spaceOf(pool, vectors);
    const examples = collectExamples(space, known, weighHints(pool, { answers: known, classes: [] }));
    const [{ logits }, { classes }] = [labelPool(space, examples), examples];
    const asked = new Set(known.map(({ row }) => row));
    const wrong = [...space.graph.groups].flatMap((group, node) => {
      const guess = classes[argMax(logits.subarray(node * classes.length, (node + 1) * classes.length))];
      return [...pool.rowsOf(group)].flatMap((row) => (asked.has(row) ? [] : task.labels[row] !== guess));
    });
    return wrong.filter(Boolean).length / wrong.length;
  }
  return { ...trial, createLearner, teacherLoss };
}

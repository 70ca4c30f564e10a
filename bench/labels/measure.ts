import { type Embed, vectorSupplier } from '../../src/api/encoding.ts';
import { memoised } from '../../src/base/math/memoised.ts';
import { type Dataset, plainBuilder } from '../../src/data/dataset/dataset.ts';
import { ScorePoolBuilder } from '../../src/data/dataset/score-pool.ts';
import { type TokenPool, TokenPoolBuilder } from '../../src/data/dataset/token-pool.ts';
import { PROBE, textsOfClass, type Vectors } from '../../src/data/dataset/vectors.ts';
import { createPosteriorLearner } from '../../src/learn/cutoff/learner.ts';
import type { Answer, Learner, LearnerOptions } from '../../src/learn/learner.ts';
import { createTokenLearner } from '../../src/learn/tokens/default-learner.ts';
import { encoderOf } from '../../src/rule/kinds.ts';
import { createPredictor } from '../../src/rule/predictor.ts';
import type { Rule } from '../../src/rule/rule.ts';
import { inputColumns } from '../../src/rule/rule.ts';
import { listingsOf } from '../../src/rule/tokens/edits.ts';
import { type Kind, type Mode, PROTOCOLS, type Task } from './tasks.ts';

export interface Trial {
  readonly poolSize: number;
  /** The classes that the learner is told of. */
  readonly classes?: readonly string[];
  createLearner(options: LearnerOptions): Learner;
  /** Error on held-out rows for tokens; regret on the pool for scores. */
  loss(rule: Rule): number;
}

function errorFrom(start: number, rule: Rule, { cells, labels }: Task, vectors?: Vectors): number {
  const predictor = createPredictor(rule);
  let wrong = 0;
  for (let row = start; row < cells.length; row++)
    if (predictor.predict(cells[row], encoderOf(rule) && vectors?.ofRow(row)) !== labels[row]) wrong++;
  return wrong / (cells.length - start);
}

/** A text task's trial with an encoder. */
export async function encodedTrial(task: Task, embed: Embed): Promise<Trial> {
  const poolSize = Math.floor((task.cells.length * 3) / 4);
  const texts = [PROBE.text, ...[...new Set(task.labels)].flatMap((name) => textsOfClass(name, undefined))];
  async function encoded(rows: number): Promise<Dataset> {
    const builder = plainBuilder({ text: task.columns, categories: [] }, { encoder: 'encoder' });
    for (const cells of task.cells.slice(0, rows)) builder.add(cells);
    const dataset = builder.build();
    await vectorSupplier(dataset, embed)({ groups: [...Array(dataset.pool.groupCount).keys()], rows: 'all', texts });
    return dataset;
  }
  const [{ pool, vectors }, whole] = [await encoded(poolSize), await encoded(task.cells.length)];
  const loss = memoised((rule: Rule) => errorFrom(poolSize, rule, task, whole.vectors));
  return {
    poolSize,
    createLearner: (options) => createTokenLearner(pool as TokenPool, { ...options, vectors }),
    loss,
  };
}

/** A column called `text` is text. In a `mixed` table, one that holds only numbers is numbers. The rest are categories. */
export function tokenTrial(given: Task, mixed: boolean = false): Trial & { pool: TokenPool } {
  const poolSize = Math.floor((given.cells.length * 3) / 4);
  const text = given.columns.filter((name) => name === 'text');
  const numbers = given.columns.filter(
    (_, at) => mixed && given.cells.every((cells) => Number.isFinite(Number(cells[at]))),
  );
  const input = { text, numbers, categories: given.columns.filter((name) => ![...text, ...numbers].includes(name)) };
  const positions = inputColumns(input).map((name) => given.columns.indexOf(name));
  const task = { ...given, cells: given.cells.map((cells) => positions.map((at) => cells[at])) };
  const builder = new TokenPoolBuilder(input);
  for (const cells of task.cells.slice(0, poolSize)) builder.add(cells);
  const pool = builder.build();
  const loss = memoised((rule: Rule) => errorFrom(poolSize, rule, task));
  return {
    pool,
    poolSize,
    createLearner: (options) => createTokenLearner(pool, options),
    loss,
  };
}

export function scoreTrial(task: Task): Trial {
  const builder = new ScorePoolBuilder(task.columns[0]);
  for (const cells of task.cells) builder.add(cells);
  const pool = builder.build();
  const rows = pool.rowCount;
  const [first] = task.labels;
  const firstBelow = [0];
  for (let rank = 0; rank < rows; rank++) {
    firstBelow.push(firstBelow[rank] + (task.labels[pool.rowAt(rank)] === first ? 1 : 0));
  }
  const errorAt = (cutoff: number, firstIsAbove: boolean, firstIsBelow: boolean): number => {
    const rank = pool.countBelow(cutoff);
    const firstAbove = firstBelow[rows] - firstBelow[rank];
    const wrongBelow = firstIsBelow ? rank - firstBelow[rank] : firstBelow[rank];
    return (wrongBelow + (firstIsAbove ? rows - rank - firstAbove : firstAbove)) / rows;
  };
  const best = pool.sorted.reduce(
    (least, cut) => Math.min(least, errorAt(cut, true, false), errorAt(cut, false, true)),
    1,
  );
  const errorOf = (rule: Rule): number =>
    rule.kind === 'cutoff' ? errorAt(rule.cutoff, rule.above === first, rule.below === first) : 1;
  return {
    poolSize: rows,
    createLearner: (options) => createPosteriorLearner(pool, options),
    loss: (rule) => errorOf(rule) - best,
  };
}

export type Form = 'rule' | 'model';

export interface Settings {
  readonly kind: Kind;
  readonly mode: Mode;
  readonly runs: number;
  readonly budgets: readonly number[];
  readonly forms: readonly Form[];
  readonly maxTokens?: number;
}

export interface Measurement {
  /** The mean loss at each budget. */
  readonly losses: number[];
  /** The tokens in each rule. */
  readonly lengths: number[];
}

/** One run serves every budget and both forms, since questions depend on neither. */
export function measure(
  task: Task,
  trial: Trial,
  { kind, mode, runs, budgets, forms, maxTokens }: Settings,
): Measurement[] {
  const results = forms.map((): Measurement => ({ losses: budgets.map(() => 0), lengths: [] }));
  const { classes = [] } = trial;
  for (let run = 0; run < runs; run++) {
    const learners = forms.map((form) => trial.createLearner({ seed: run, maxTokens, form }));
    let answers: Answer[] = [];
    budgets.forEach((budget, at) => {
      while (answers.length < budget) {
        const given = { row: (run * PROTOCOLS[kind].stride + answers.length) % trial.poolSize, reason: 'given' };
        const [request] = mode === 'passive' ? [given] : learners[0].next({ answers, classes }, 1);
        if (request === undefined) break;
        answers = [...answers, { ...request, label: task.labels[request.row] }];
      }
      results.forEach(({ losses, lengths }, form) => {
        const learned = learners[form].rule({ answers, classes });
        losses[at] += trial.loss(learned.rule) / runs;
        lengths.push(listingsOf(learned.rule).length);
      });
    });
  }
  return results;
}

/** The test error of always answering the pool's commonest class; undefined unless there are two. */
export function constantError({ labels }: Task, { poolSize }: Trial): number | undefined {
  if (new Set(labels).size !== 2) return undefined;
  const shareIn = (some: readonly string[]): number => some.filter((label) => label === labels[0]).length / some.length;
  const share = shareIn(labels.slice(poolSize));
  return shareIn(labels.slice(0, poolSize)) > 0.5 ? 1 - share : share;
}

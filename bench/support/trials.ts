// Runs a learner on a task for several budgets at once, as the peers in bench/peers/learning.py are run.

import { type Embed, vectorSupplier } from '../../src/api/encoding.ts';
import { type Dataset, plainBuilder } from '../../src/data/dataset/dataset.ts';
import { PROBE, textsOfClass } from '../../src/data/dataset/vectors.ts';
import { createPosteriorLearner } from '../../src/learn/cutoff/learner.ts';
import type { Answer, Learner, LearnerOptions } from '../../src/learn/learner.ts';
import { createTokenLearner } from '../../src/learn/tokens/default-learner.ts';
import { encoderOf } from '../../src/rule/kinds.ts';
import { createPredictor } from '../../src/rule/predictor.ts';
import { inputColumns, type Rule } from '../../src/rule/rule.ts';
import { inputOf, type Row } from '../data/task.ts';
import { mean } from './figures.ts';

export const MODES = ['asking', 'given'] as const;
export type Mode = (typeof MODES)[number];
export type Form = 'rule' | 'model';

export interface Trial {
  readonly labels: readonly string[];
  /** The learner sees so many of the first rows. */
  readonly size: number;
  /** The classes that it is told of. */
  readonly classes: readonly string[];
  learner(options: LearnerOptions): Learner;
  /** The error on the other rows, or on all of them for a score. */
  error(rule: Rule): number;
}

/** A learner would read the names of the classes, which most peers cannot. */
export function withNumberedClasses(rows: readonly Row[]): Row[] {
  const names = [...new Set(rows.map(({ label }) => label))].sort();
  return rows.map((row) => ({ ...row, label: String(names.indexOf(row.label)) }));
}

/** With an encoder, the learner is told the names of the classes. */
export async function trialOf(rows: readonly Row[], embed?: Embed): Promise<Trial> {
  const [input, labels] = [inputOf(rows), rows.map(({ label }) => label)];
  const cells = rows.map((row) => inputColumns(input).map((name) => row[name]));
  const size = 'score' in input ? rows.length : Math.floor((3 * rows.length) / 4);
  const classes = embed ? [...new Set(labels)].sort() : [];
  async function datasetOf(count: number): Promise<Dataset> {
    const builder = plainBuilder(input, embed && { encoder: 'encoder' });
    for (const row of cells.slice(0, count)) builder.add(row);
    const dataset = builder.build();
    const texts = [PROBE.text, ...classes.flatMap((name) => textsOfClass(name, undefined))];
    if (embed)
      await vectorSupplier(dataset, embed)({ groups: [...Array(dataset.pool.groupCount).keys()], rows: 'all', texts });
    return dataset;
  }
  const [{ pool, vectors }, whole] = [await datasetOf(size), embed && (await datasetOf(rows.length))];
  const tested = [...rows.keys()].slice('score' in input ? 0 : size);
  return {
    labels,
    size,
    classes,
    learner: (options) =>
      pool.kind === 'cutoff'
        ? createPosteriorLearner(pool, options)
        : createTokenLearner(pool, { ...options, vectors }),
    error(rule) {
      const predictor = createPredictor(rule);
      const vectorOf = (row: number) => encoderOf(rule) && whole?.vectors?.ofRow(row);
      return mean(tested.map((row) => Number(predictor.predict(cells[row], vectorOf(row)) !== labels[row])));
    },
  };
}

/** The rows are shuffled, so each run takes the next stretch of them for its random rows. */
export const givenRows = ({ size }: Trial, seed: number, count: number): number[] =>
  Array.from({ length: count }, (_, at) => (seed * count + at) % size);

/** `slipped` may turn the answer of a turn into a wrong one, which then steers the later questions. */
export function answersTo(
  trial: Trial,
  mode: Mode,
  seed: number,
  count: number,
  slipped: (label: string, turn: number) => string = String,
): Answer[] {
  const [learner, given] = [trial.learner({ seed }), givenRows(trial, seed, count)];
  let answers: Answer[] = [];
  for (const [turn, row] of given.entries()) {
    const [request] =
      mode === 'given' ? [{ row, reason: 'given' }] : learner.next({ answers, classes: trial.classes }, 1);
    if (request === undefined) break;
    answers = [...answers, { ...request, label: slipped(trial.labels[request.row], turn) }];
  }
  return answers;
}

export interface Protocol {
  readonly budgets: readonly number[];
  readonly seeds: readonly number[];
  readonly forms: readonly Form[];
}

/** The mean error of each form at each budget. One run serves them all, since questions depend on neither. */
export function errorsOf(trial: Trial, mode: Mode, { budgets, seeds, forms }: Protocol): number[][] {
  const runs = seeds.map((seed) => answersTo(trial, mode, seed, Math.max(...budgets)));
  return forms.map((form) => {
    const learners = seeds.map((seed) => trial.learner({ seed, form }));
    const ruleAt = (run: number, budget: number): Rule =>
      learners[run].rule({ answers: runs[run].slice(0, budget), classes: trial.classes }).rule;
    return budgets.map((budget) => mean(runs.map((_, run) => trial.error(ruleAt(run, budget)))));
  });
}

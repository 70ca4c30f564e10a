import { createPosteriorLearner } from '../../src/cutoff/posterior/learner.ts';
import { ScorePoolBuilder } from '../../src/dataset/score-pool.ts';
import { type TokenPool, TokenPoolBuilder } from '../../src/dataset/token-pool.ts';
import type { Answer, Learner, LearnerOptions } from '../../src/learner/learner.ts';
import { createPredictor } from '../../src/rule/predictor.ts';
import type { Rule } from '../../src/rule/rule.ts';
import { inputColumns } from '../../src/rule/rule.ts';
import { describeToken } from '../../src/rule/tokens/describe.ts';
import { createTokenLearner } from '../../src/tokens/default-learner.ts';
import { type Kind, type Mode, PROTOCOLS, type Task } from './tasks.ts';

export interface Trial {
  readonly poolSize: number;
  createLearner(options: LearnerOptions): Learner;
  /** Error on held-out rows for tokens; regret on the pool for scores. */
  loss(rule: Rule): number;
  teacherLoss?(answers: readonly Answer[]): number;
}

function errorFrom(start: number, rule: Rule, { cells, labels }: Task): number {
  const predictor = createPredictor(rule);
  let wrong = 0;
  for (let row = start; row < cells.length; row++) if (predictor.predict(cells[row]) !== labels[row]) wrong++;
  return wrong / (cells.length - start);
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
  return {
    pool,
    poolSize,
    createLearner: (options) => createTokenLearner(pool, options),
    loss: (rule) => errorFrom(poolSize, rule, task),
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
  return {
    poolSize: rows,
    createLearner: (options) => createPosteriorLearner(pool, options),
    loss: (rule) =>
      rule.kind === 'cutoff' ? errorAt(rule.cutoff, rule.above === first, rule.below === first) - best : 1,
  };
}

export interface Settings {
  readonly kind: Kind;
  readonly mode: Mode;
  readonly runs: number;
  readonly maxTokens?: number;
}

export interface Measurement {
  /** The mean loss at each budget. */
  readonly losses: number[];
  readonly teacherLosses: number[];
  /** The tokens in each rule. */
  readonly lengths: number[];
  /** For each run, the share of the tokens at 100 labels that are still there at 110. */
  readonly kept: number[];
}

const STEADINESS = { from: 100, to: 110 };

const tokensOf = (rule: Rule): string[] =>
  rule.kind === 'tokens'
    ? rule.classes.flatMap(({ name, tokens }) => tokens.map((token) => `${name} ${describeToken(token)}`))
    : [];

/** One run serves every budget, since questions do not depend on the budget. */
export function measure(task: Task, trial: Trial, { kind, mode, runs, maxTokens }: Settings): Measurement {
  const { budgets, stride } = PROTOCOLS[kind];
  const result: Measurement = {
    losses: budgets.map(() => 0),
    teacherLosses: budgets.map(() => 0),
    lengths: [],
    kept: [],
  };
  for (let run = 0; run < runs; run++) {
    const learner = trial.createLearner({ seed: run, maxTokens });
    let answers: Answer[] = [];
    const ruleAt = (budget: number): Rule => {
      while (answers.length < budget) {
        const given = { row: (run * stride + answers.length) % trial.poolSize, reason: 'given' };
        const [request] = mode === 'passive' ? [given] : learner.next({ answers, classes: [] }, 1);
        if (request === undefined) break;
        answers = [...answers, { ...request, label: task.labels[request.row] }];
      }
      return learner.rule({ answers, classes: [] }).rule;
    };
    budgets.forEach((budget, at) => {
      const rule = ruleAt(budget);
      const tokens = tokensOf(rule);
      result.losses[at] += trial.loss(rule) / runs;
      result.teacherLosses[at] += (trial.teacherLoss?.(answers) ?? 0) / runs;
      result.lengths.push(tokens.length);
      if (budget !== STEADINESS.from || tokens.length === 0) return;
      const later = new Set(tokensOf(ruleAt(STEADINESS.to)));
      result.kept.push(tokens.filter((token) => later.has(token)).length / tokens.length);
    });
  }
  return result;
}

/** The test error of always answering the pool's commonest class; undefined unless there are two. */
export function constantError({ labels }: Task, { poolSize }: Trial): number | undefined {
  if (new Set(labels).size !== 2) return undefined;
  const shareIn = (some: readonly string[]): number => some.filter((label) => label === labels[0]).length / some.length;
  const share = shareIn(labels.slice(poolSize));
  return shareIn(labels.slice(0, poolSize)) > 0.5 ? 1 - share : share;
}

// What hints gain and what batches cost, on the token tasks. docs/how-it-works/token-learner.md gives the method.
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { TokenPoolBuilder } from '../src/data/dataset/token-pool.ts';
import type { Answer } from '../src/learn/learner.ts';
import { createTokenLearner } from '../src/learn/tokens/default-learner.ts';
import { createPredictor } from '../src/rule/predictor.ts';
import type { Hint } from '../src/rule/tokens/edits.ts';
import { type Trial, tokenTrial } from './labels/measure.ts';
import { readPeerResults, readTask, type Task } from './labels/tasks.ts';

type Words = Record<string, Record<string, string>>;

const HINTS: Record<string, Words> = {
  hints: {
    sms_spam: { spam: 'free,claim,txt', ham: 'ok,sorry,home' },
    clinc_banking: { banking: 'transfer,bill,money', other: 'flight,car,time' },
  },
  others: {
    github_issues: { bug: 'error,crash,fails', feature: 'add,support,allow' },
    trec_questions: {
      HUM: 'who',
      LOC: 'where,city',
      NUM: 'how many,when',
      DESC: 'why',
      ENTY: 'animal',
      ABBR: 'stand for',
    },
  },
  wrong: {
    sms_spam: { spam: 'free,claim,txt,love', ham: 'ok,sorry,home' },
    clinc_banking: { banking: 'transfer,bill,money,weather', other: 'flight,car,time' },
  },
};
const HINT_BUDGETS = [10, 25];
const BATCH = { size: 8, budget: 100 };

const text = { type: 'string' } as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { parts: text, pools: text, only: text, runs: text },
});
const [folder] = positionals;
if (folder === undefined) {
  console.error(`Usage: npm run bench:teaching -- DIR [--parts ${Object.keys(HINTS)},batches] [--only A,B] [--runs N]`);
  console.error('       [--pools held-out,whole-file]');
  process.exit(2);
}
const runs = Number(values.runs ?? 30);
const isWanted = (name: string, list: string | undefined): boolean => list?.split(',').includes(name) ?? true;
const taskNamed = (name: string): Task => readTask(join(folder, 'tokens', `${name}.csv`));
const mean = (numbers: number[]): number => numbers.reduce((sum, value) => sum + value, 0) / numbers.length;
const compared = (before: number, after: number): string =>
  `${(100 * before).toFixed(2)}% to ${(100 * after).toFixed(2)}% (${(after / before).toFixed(3)})`;

/** The mean error at each budget. */
function meanErrors(task: Task, trial: Trial, budgets: number[], hints: Hint[], batch: number): number[] {
  const means = budgets.map(() => 0);
  for (let seed = 0; seed < runs; seed++) {
    const learner = trial.createLearner({ seed });
    const answers: Answer[] = [];
    const evidence = { answers, classes: [], hints };
    budgets.forEach((budget, at) => {
      while (answers.length < budget) {
        const requests = learner.next(evidence, Math.min(batch, budget - answers.length));
        if (requests.length === 0) break;
        answers.push(...requests.map((request) => ({ ...request, label: task.labels[request.row] })));
      }
      means[at] += trial.loss(learner.rule(evidence).rule) / runs;
    });
  }
  return means;
}

/** Every row is in the pool, and the error is taken on the pool. */
function wholeFileTrial({ columns, cells, labels }: Task): Trial {
  const builder = new TokenPoolBuilder({ text: columns, categories: [] });
  for (const row of cells) builder.add(row);
  const pool = builder.build();
  return {
    poolSize: cells.length,
    createLearner: (options) => createTokenLearner(pool, options),
    loss(rule) {
      const predictor = createPredictor(rule);
      return mean(cells.map((row, at) => Number(predictor.predict(row) !== labels[at])));
    },
  };
}

function measureHints(part: string, words: Words): void {
  for (const pool of ['held-out', 'whole-file'].filter((name) => isWanted(name, values.pools))) {
    const results = Object.entries(words).map(([name, ofClass]) => {
      const task = taskNamed(name);
      const trial = pool === 'held-out' ? tokenTrial(task) : wholeFileTrial(task);
      const hints = Object.entries(ofClass).flatMap(([label, list]) =>
        list.split(',').map((word) => ({ token: { text: word }, label })),
      );
      const [plain, hinted] = [[], hints].map((given) => meanErrors(task, trial, HINT_BUDGETS, given, 1));
      console.log(`${part}, ${pool}, ${name}: ${plain.map((error, at) => compared(error, hinted[at])).join(', ')}`);
      return { plain, hinted };
    });
    HINT_BUDGETS.forEach((budget, at) => {
      const ofRatios = mean(results.map(({ plain, hinted }) => hinted[at] / plain[at])).toFixed(3);
      const ofMeans = mean(results.map(({ hinted }) => hinted[at])) / mean(results.map(({ plain }) => plain[at]));
      console.log(`${part}, ${pool}, ${budget} labels: mean ratio ${ofRatios}, ratio of means ${ofMeans.toFixed(3)}`);
    });
  }
}

function measureBatches(): void {
  const names = [...readPeerResults(folder, 'tokens', 'active').keys()].filter((name) => isWanted(name, values.only));
  const logRatios = names.map((name) => {
    const task = taskNamed(name);
    const trial = tokenTrial(task);
    const [single, batched] = [1, BATCH.size].map((size) => meanErrors(task, trial, [BATCH.budget], [], size)[0]);
    console.log(`batches, ${name}: ${compared(single, batched)}`);
    // One row's worth is added, since a task may have no errors.
    const oneRow = 1 / (task.cells.length - trial.poolSize);
    return Math.log((batched + oneRow) / (single + oneRow));
  });
  console.log(`batches: geometric mean ${Math.exp(mean(logRatios)).toFixed(3)}`);
}

for (const [part, words] of Object.entries(HINTS)) if (isWanted(part, values.parts)) measureHints(part, words);
if (isWanted('batches', values.parts)) measureBatches();

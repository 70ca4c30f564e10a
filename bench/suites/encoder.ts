// The errors of a model with a pretrained encoder, beside those of logistic regression on the same vectors.

import { openEncoder } from '../../src/node.ts';
import { tasksNamed } from '../data/catalogue.ts';
import { askingHeadline, BUDGETS, compare, MOST_ROWS, ratiosOf } from '../support/comparison.ts';
import { percent } from '../support/figures.ts';
import { inTurn, type Suite } from '../support/suite.ts';
import { trialOf } from '../support/trials.ts';

const TASKS = tasksNamed('customer_reviews finance_news tweet_irony stackoverflow snips_intents');

export const run: Suite = async (bench) => {
  const { embed } = await openEncoder('Xenova/all-MiniLM-L6-v2');
  // Rounding lets the peer's saved result outlast a change in the last bits.
  const vectorsOf = async (texts: readonly string[]): Promise<number[][]> =>
    (await embed([...texts])).map((vector) => Array.from(vector, (value) => Number(value.toFixed(4))));
  const lines = [['Task', 'Tuning', 'Asking', 'Given', 'Error at 200']];
  const comparisons = await inTurn(bench.chosen(TASKS), async (task) => {
    const rows = bench.rows(task).slice(0, MOST_ROWS);
    const trial = await trialOf(rows, embed);
    const named = await vectorsOf(trial.classes.map((name) => name.replace(/(?<=[a-z])(?=[A-Z])|-/g, ' ')));
    const found = compare(task, trial, { budgets: BUDGETS, seeds: bench.seeds(3), forms: ['model'] }, 'vectors', {
      rows: await vectorsOf(rows.map(({ text }) => text)),
      names: Object.fromEntries(trial.classes.map((name, at) => [name, named[at]])),
      labels: trial.labels,
      size: trial.size,
    });
    const ratios = ratiosOf(found).map((ratio) => ratio.toFixed(2));
    lines.push(bench.shown([task.name, task.tuning, ...ratios, percent(found.ours.asking[0][BUDGETS.length - 1])]));
    return found;
  });
  return { encoder: lines, headlines: [askingHeadline('Errors with a pretrained encoder', 0, comparisons)] };
};

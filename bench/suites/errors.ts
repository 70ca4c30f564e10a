// The errors of models and rules on text and on tables with numbers, beside scikit-learn's from as many labels.

import { TABLES, TEXTS } from '../data/catalogue.ts';
import { inputOf, type Task } from '../data/task.ts';
import { askingHeadline, BUDGETS, type Comparison, compare, MOST_ROWS, ratiosOf } from '../support/comparison.ts';
import { percent } from '../support/figures.ts';
import { inTurn, type Suite } from '../support/suite.ts';
import { trialOf, withNumberedClasses } from '../support/trials.ts';

const HEADER = ['Task', 'Tuning', 'Model, asking', 'Model, given', 'Rule, asking', 'Rule, given', 'Error at 200'];

const lineOf = (one: Comparison): string[] => [
  one.task.name,
  one.task.tuning,
  ...ratiosOf(one).map((ratio) => ratio.toFixed(2)),
  percent(one.ours.asking[0][BUDGETS.length - 1]),
];

export const run: Suite = async (bench) => {
  const protocol = { budgets: BUDGETS, seeds: bench.seeds(3), forms: ['model', 'rule'] } as const;
  async function measure(task: Task): Promise<Comparison> {
    const rows = withNumberedClasses(bench.rows(task).slice(0, MOST_ROWS));
    const [trial, input] = [await trialOf(rows), inputOf(rows)];
    const found =
      'numbers' in input && input.numbers.length > 0
        ? compare(task, trial, protocol, 'tables', { rows, size: trial.size, numbers: input.numbers })
        : compare(task, trial, protocol, 'texts', { rows, size: trial.size });
    bench.shown(lineOf(found));
    return found;
  }
  const [texts, tables] = [await inTurn(bench.chosen(TEXTS), measure), await inTurn(bench.chosen(TABLES), measure)];
  return {
    texts: [HEADER, ...texts.map(lineOf)],
    tables: [HEADER, ...tables.map(lineOf)],
    headlines: [
      askingHeadline('Errors of a model on text', 0, texts),
      askingHeadline('Errors of a rule on text', 1, texts),
      askingHeadline('Errors of a model on numbers', 0, tables),
    ],
  };
};

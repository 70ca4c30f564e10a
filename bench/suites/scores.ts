// The regret of a learned cut-off, beside that of logistic regression from as many labels.

import { SCORES } from '../data/catalogue.ts';
import { compare, ratioOf } from '../support/comparison.ts';
import { bestCutoff } from '../support/cutoffs.ts';
import { headline, percent } from '../support/figures.ts';
import { inTurn, type Suite } from '../support/suite.ts';
import { MODES, trialOf } from '../support/trials.ts';

const [BUDGETS, MOST_ROWS, CUSHION] = [[10, 20, 40, 80, 160], 10_000, 0.001];

export const run: Suite = async (bench) => {
  const lines = [['Task', 'Tuning', 'Asking', 'Given', 'Regret at 20']];
  const compared = await inTurn(bench.chosen(SCORES), async (task) => {
    const rows = bench.rows(task).slice(0, MOST_ROWS);
    const [trial, least] = [await trialOf(rows), bestCutoff(rows).error];
    const protocol = { budgets: BUDGETS, seeds: bench.seeds(20), forms: ['rule'] } as const;
    const { ours, theirs } = compare(task, trial, protocol, 'scores', { rows, least });
    const regrets = MODES.map((mode) => ours[mode][0].map((error) => error - least));
    const ratios = MODES.map((mode, at) => ratioOf(regrets[at], theirs[mode], CUSHION));
    lines.push(
      bench.shown([task.name, task.tuning, ...ratios.map((ratio) => ratio.toFixed(2)), percent(regrets[0][1], 2)]),
    );
    return { task, ratio: ratios[0] };
  });
  return { scores: lines, headlines: [headline('Avoidable errors of a cut-off', 'scikit-learn', compared)] };
};
